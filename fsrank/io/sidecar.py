"""`<file name>.toml`: the input options of a file that is read with no command line."""

import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import tomli_w

from fsrank._runtime import durable
from fsrank.data.options import LISTS, PATHS, InputOptions, split_names
from fsrank.errors import InputError, listing

_KEYS = [field.name for field in fields(InputOptions)]
_MOST_BYTES = 1 << 20


def sidecar_path(data_path: Path) -> Path:
    return data_path.parent / f"{data_path.name}.toml"


def read_sidecar(data_path: Path) -> InputOptions:
    """The options in a file's sidecar, or the defaults. A GCT file's sheet is the CLS beside it."""
    options = _written_options(sidecar_path(data_path))
    stem = re.sub(r"\.gct(\.gz)?$", "", data_path.name, flags=re.IGNORECASE)
    if stem != data_path.name and not (options.sheet or options.label):
        cls = data_path.with_name(f"{stem}.cls")
        return replace(options, sheet=cls) if cls.is_file() else options
    return options


def _written_options(path: Path) -> InputOptions:
    if not path.is_file():
        return InputOptions()
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path.name} is too large for a sidecar: the limit is 1 MB.")
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f'{path.name} is not UTF-8 TOML: {error}. Write one line a key, as in label = "status".'
        ) from None
    stated = {
        key.strip().lower().replace("-", "_").replace("normalize", "normalise"): value
        for key, value in written.items()
    }
    for key in {"normalise", "no_normalise"} & set(stated):
        if not isinstance(stated[key], bool):
            raise InputError(f"In {path.name}, {key} must be true or false, without quotes.")
    if "no_normalise" in stated:
        stated["normalise"] = not stated.pop("no_normalise")
    if len(stated) < len(written):
        raise InputError(f"{path.name} gives a key twice: {listing(written)}. Keep one.")
    if unknown := [key for key in stated if key not in _KEYS]:
        raise InputError(
            f"{path.name} has the unknown key {listing(unknown)}. Keys: {', '.join(_KEYS)}."
        )
    options: dict[str, Any] = {"normalise": stated.pop("normalise", None)}
    for key, value in stated.items():
        options[key] = _names(value, key, path) if key in LISTS else _name(value, key, path) or None
        if key in PATHS and options[key]:
            options[key] = path.parent / Path(options[key]).expanduser()
    return InputOptions(**options)


def write_sidecar(data_path: Path, options: InputOptions) -> None:
    """Write the options that are set. A sheet beside the file is named without its folder."""
    stated = options.stated()
    for key in set(PATHS) & set(stated):
        beside = stated[key].parent.resolve() == data_path.parent.resolve()
        stated[key] = stated[key].name if beside else str(stated[key].absolute())
    with durable.replacing(sidecar_path(data_path)) as partial:
        partial.write_text(tomli_w.dumps(stated), encoding="utf-8")


def _name(value: object, key: str, path: Path) -> str:
    if not isinstance(value, str | int | float) or "\0" in str(value):
        raise InputError(f'In {path.name}, {key} must be text in quotes, as in {key} = "name".')
    return str(value).strip()


def _names(value: object, key: str, path: Path) -> tuple[str, ...]:
    items = value if isinstance(value, list) else split_names(_name(value, key, path))
    return tuple(name for item in items if (name := _name(item, key, path)))
