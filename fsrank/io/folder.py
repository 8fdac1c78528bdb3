"""Which files of a folder are datasets, and what they are called."""

import re
from pathlib import Path

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.sheets.stray_sheets import stray_sheets
from fsrank.io.sidecar import read_sidecar, sidecar_path

_EXTENSIONS = re.compile(
    r"(\.(csv|tsv|txt|tab|parquet|pq|xlsx|xlsm|xls|ods|gct|arff|mat|h5ad|cls|gz"
    r"|adat|biom|qza|soft|shared))+$",
    re.IGNORECASE,
)
_NOT_DATA = re.compile(
    r"^[.~#]|^(readme([^a-z].*)?|licen[cs]e(\.txt)?|thumbs\.db|desktop\.ini)$"
    r"|(~|\.(toml|cls|cls\.gz|md|tmp|temp|part|partial|filepart|crdownload|download|swp|bak|lock"
    r"|pdf|docx?|png|jpe?g|py|r|sh|ipynb|log|md5|summary))$",
    re.IGNORECASE,
)


def dataset_name(path: Path) -> str:
    """The file's name less its known extensions: `GSE1.v2.csv.gz` is `GSE1.v2`."""
    return _EXTENSIONS.sub("", path.name) or path.name


def may_be_data(path: Path) -> bool:
    """Whether a file of this name is read at all: it is not hidden, partial or a document."""
    return not _NOT_DATA.search(path.name)


def companions(path: Path) -> list[Path]:
    """The other files that decide how a file reads: its sidecar and those that it names."""
    sidecar = sidecar_path(path)
    try:
        options = read_sidecar(path)
    except InputError, OSError:  # reading the file will report it
        options = InputOptions()
    return list(
        filter(None, [sidecar if sidecar.is_file() else None, options.sheet, options.annotation])
    )


def dataset_files(folder: Path) -> list[Path]:
    """The folder's files, less sidecars, sheets, and those that are hidden, partial or not data."""
    listed = sorted(folder.iterdir())
    files = [path for path in listed if may_be_data(path) and path.is_file()]
    names = {path.name for path in listed}
    described = {path for path in files if sidecar_path(path).name in names}
    sheets = {
        other.resolve()
        for path in described
        for other in companions(path)
        if other.suffix != ".toml" and other.resolve() != path.resolve()
    }
    files = [path for path in files if not sheets or path.resolve() not in sheets]
    strays = stray_sheets(files, described)
    return [path for path in files if path not in strays]
