"""Which files of a folder are datasets, and what they are called."""

import re
from pathlib import Path

from fsrank.errors import InputError
from fsrank.readers.sidecar import read_sidecar

_EXTENSIONS = re.compile(
    r"(\.(csv|tsv|txt|tab|parquet|pq|xlsx|xlsm|xls|ods|gct|arff|mat|h5ad|cls|gz))+$", re.IGNORECASE
)
_NOT_DATA = re.compile(
    r"^[.~#]|^(readme|licen[cs]e|thumbs\.db|desktop\.ini)"
    r"|(~|\.(toml|cls|md|tmp|temp|part|partial|crdownload|download|swp|bak|lock))$",
    re.IGNORECASE,
)


def dataset_name(path: Path) -> str:
    """The file's name less its known extensions: `GSE1.v2.csv.gz` is `GSE1.v2`."""
    return _EXTENSIONS.sub("", path.name) or path.name


def dataset_files(folder: Path) -> list[Path]:
    files = sorted(p for p in folder.iterdir() if not _NOT_DATA.search(p.name) and p.is_file())
    sheets = set()
    for path in files:
        try:
            if sheet := read_sidecar(path).sheet:
                sheets.add(sheet.resolve())
        except InputError:
            continue
    return [path for path in files if path.resolve() not in sheets]
