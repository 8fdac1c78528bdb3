"""Which files of a folder are datasets, and what they are called."""

import re
import zlib
from functools import lru_cache
from pathlib import Path

from fsrank.errors import InputError
from fsrank.readers.sidecar import read_sidecar, sidecar_path
from fsrank.readers.text import open_bytes

_EXTENSIONS = re.compile(
    r"(\.(csv|tsv|txt|tab|parquet|pq|xlsx|xlsm|xls|ods|gct|arff|mat|h5ad|cls|gz))+$", re.IGNORECASE
)
_NOT_DATA = re.compile(
    r"^[.~#]|^(readme([^a-z].*)?|licen[cs]e(\.txt)?|thumbs\.db|desktop\.ini)$"
    r"|(~|\.(toml|cls|cls\.gz|md|tmp|temp|part|partial|filepart|crdownload|download|swp|bak|lock"
    r"|pdf|docx?|png|jpe?g|py|r|sh|ipynb|log|md5|summary))$",
    re.IGNORECASE,
)
_NAMED_AS_SHEET = re.compile(
    r"sample[ _.-]?(sheet|info|table|annot)|samples|meta[ _.-]?data|sheet|pheno|coldata|design"
    r"|label|targets|info\b|clinical|annotation",
    re.IGNORECASE,
)
_SHEET_WORKBOOK = re.compile(
    r"(samples|(.*[ _.-])?(sample[ _.-]?(sheet|info)|meta[ _.-]?data|coldata))\.xlsx?",
    re.IGNORECASE,
)
_CELL_BORDER = re.compile(r"[\t,;]")
_NOT_A_WORD = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|nan?|\?|", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d*\.\d+")
_START_BYTES = 16_384
_LARGEST_SHEET = 5_000_000
_MOST_SHEET_NUMBERS = 12


def dataset_name(path: Path) -> str:
    """The file's name less its known extensions: `GSE1.v2.csv.gz` is `GSE1.v2`."""
    return _EXTENSIONS.sub("", path.name) or path.name


def companions(path: Path) -> list[Path]:
    """The other files that decide how a file reads: its sidecar and its sheet, even a lost one."""
    sidecar = sidecar_path(path)
    try:
        sheet = read_sidecar(path).sheet
    except (InputError, OSError):  # reading the file will report it
        sheet = None
    return [*([sidecar] if sidecar.is_file() else []), *([sheet] if sheet else [])]


def dataset_files(folder: Path) -> list[Path]:
    """The folder's files, less sidecars, sheets, and those that are hidden, partial or not data."""
    listed = sorted(folder.iterdir())
    files = [path for path in listed if not _NOT_DATA.search(path.name) and path.is_file()]
    names = {path.name for path in listed}
    described = {path for path in files if sidecar_path(path).name in names}
    sheets = {
        other.resolve()
        for path in described
        for other in companions(path)
        if other.suffix != ".toml" and other.resolve() != path.resolve()
    }
    files = [path for path in files if not sheets or path.resolve() not in sheets]
    evident = _evident_sheets(files, described)
    if len(files) > 1:
        evident |= {path for path in files if _SHEET_WORKBOOK.fullmatch(path.name)} - described
    return [path for path in files if path not in evident]


def _evident_sheets(files: list[Path], described: set[Path]) -> set[Path]:
    """Files with few numbers, whose ids start another file or whose name says what they are."""
    ids = {path: _sheet_ids(path, *_stamp(path)) for path in files if path not in described}
    matrices = [path for path in files if not ids.get(path)]
    if len(matrices) in (0, len(files)):
        return set()
    wanted = frozenset().union(*ids.values())
    found: set[str] = set()
    has_binary = False
    for path in matrices:
        start = _start(path)
        has_binary |= "\0" in start
        found |= wanted.intersection(re.split(r'[\t,;"\r\n]', start))
    return {
        path
        for path, its_ids in ids.items()
        if its_ids
        # The ids in a binary matrix cannot be seen without parsing it.
        and (len(its_ids & found) >= 2 or (has_binary and _NAMED_AS_SHEET.search(path.name)))
    }


def _stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except OSError:  # moved away since the folder was listed
        return 0, 0
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=10_000)
def _sheet_ids(path: Path, size: int, modified: int) -> frozenset[str]:
    """The cells that could be sample ids, if the file starts as a sample sheet does."""
    start = _start(path) if size <= _LARGEST_SHEET else ""
    if "\0" in start or re.search(r"^(!|@|#1\.)", start, re.MULTILINE):
        return frozenset()
    lines = [line for line in start.splitlines()[:30] if not line.startswith("#")]
    if len(start) == _START_BYTES:
        lines = lines[:-1]
    rows = [[cell.strip(' "') for cell in _CELL_BORDER.split(line, 200)] for line in lines]
    rows = [row for row in rows if sum(map(bool, row)) > 1]
    if len(rows) < 2:
        return frozenset()
    is_named = bool(_NAMED_AS_SHEET.search(path.name))
    if is_named and len(rows) <= 3 < len(rows[0]):
        return frozenset(rows[0])  # a sheet on its side
    n_numbers = min(sum(bool(_NOT_A_WORD.fullmatch(cell)) for cell in row) for row in rows[-3:])
    n_words = len(rows[-1]) - n_numbers
    n_fractions = sum(bool(_FRACTION.fullmatch(cell)) for cell in rows[-1])
    is_clinical = is_named and n_fractions <= n_words
    most = max(n_words, _MOST_SHEET_NUMBERS) if is_clinical else n_words / 2
    if n_numbers > most and len(rows[-1]) > 2:
        return frozenset()
    columns = [{row[at] for row in rows[1:] if at < len(row)} for at in range(3)]
    distinct = [cells for cells in columns if len(cells) == len(rows) - 1]
    # Beside distinct ids, a sheet has classes. A list of one sample's counts has none.
    has_classes = len(rows[-1]) > 2 or 2 * len(columns[1]) <= len(rows)
    return frozenset().union(*distinct) - {""} if has_classes else frozenset()


def _start(path: Path) -> str:
    try:
        with open_bytes(path) as file:
            return file.read(_START_BYTES).decode("latin-1")
    except (OSError, EOFError, zlib.error):
        return ""
