"""Write a result's files into a folder, without ever replacing a user's files unasked."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from fsrank.errors import InputError, listing
from fsrank.report.spreadsheet import spreadsheet_safe
from fsrank.report.style import as_png, as_svg, styled


def check_free(folder: Path, names: Iterable[str], force: bool) -> None:
    """Call this before the work, so that a refusal wastes none of it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    taken = [name for name in names if (folder / name).exists() or (folder / name).is_symlink()]
    if taken and not force:
        raise InputError(
            f"{folder} already holds {listing(taken, 4)}. Choose another --out, or add --force to "
            "replace them."
        )
    folder.mkdir(parents=True, exist_ok=True)


def check_file(file: Path, force: bool) -> None:
    if file.is_dir():
        raise InputError(f"{file} is a folder. Give the name of a file.")
    if (file.exists() or file.is_symlink()) and not force:
        raise InputError(f"{file} exists. Choose another name, or add --force to replace it.")
    file.parent.mkdir(parents=True, exist_ok=True)


def file_names(tables: Iterable[str], figures: Iterable[str]) -> list[str]:
    images = [f"figures/{name}.{kind}" for name in figures for kind in ("png", "svg")]
    return [f"tables/{name}.csv" for name in tables] + images


@styled()
def as_files(tables: Mapping[str, pl.DataFrame], figures: Mapping[str, Figure]) -> dict[str, bytes]:
    contents = [spreadsheet_safe(table).write_csv().encode() for table in tables.values()]
    contents += [image for figure in figures.values() for image in (as_png(figure), as_svg(figure))]
    return dict(zip(file_names(tables, figures), contents, strict=True))


def write_files(folder: Path, files: Mapping[str, bytes], ours: Iterable[str], force: bool) -> None:
    """With `force`, all of `ours` go first, so that no figure of an earlier run is left behind."""
    check_free(folder, ours, force)
    for name in ours:
        (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
