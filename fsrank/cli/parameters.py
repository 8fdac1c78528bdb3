"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from fsrank.data.options import LISTS, InputOptions, split_names

File = Annotated[Path, typer.Argument(help="The matrix, in any supported format.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Home = Annotated[
    Path | None,
    typer.Option(envvar="FSRANK_HOME", help="The repository's folder; else your data folder."),
]
ProtocolName = Annotated[
    str | None, typer.Option("--protocol", help="'standard' (the default) or 'paper'.")
]
Repeats = Annotated[
    int | None, typer.Option(min=1, help="Repeats of cross-validation; else the protocol's own.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace files of an earlier run in --out.")]
Prevalence = Annotated[
    float | None, typer.Option(help="The positive class's share of the population.")
]
Seed = Annotated[int, typer.Option(min=0, help="The seed of every random choice.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Threads to use; else all cores.")]

_INPUT_OPTIONS: dict[str, tuple[Any, str]] = {
    "label": (str, "The column, row or GEO key that holds the classes, or a number to predict."),
    "outcome": (str, "What a label of numbers is: classes or continuous; else it is detected."),
    "time": (str, "For survival, the column of follow-up times."),
    "event": (str, "The column that says whether the event happened, or COLUMN=VALUE."),
    "sheet": (Path, "A sample sheet or CLS file."),
    "subject": (str, "The column that says whose sample it is, or 'none' to look for none."),
    "batch": (str, "The column that holds the batch or site, or 'none' to look for none."),
    "covariates": (list[str], "Clinical columns to allow for, separated by commas."),
    "classes": (list[str], "The classes to compare, separated by commas."),
    "drop": (list[str], "Columns that are not features, separated by commas."),
    "keep": (list[str], "Clinical columns to use as features, separated by commas."),
    "annotation": (Path, "A table with the features' ids and their gene symbols."),
    "layer": (str, "The layer of an AnnData, or the block of an export's columns, to read."),
    "cls": (str, "Whose convention a CLS file follows where they differ: gsea or genepattern."),
    "normalise": (bool, "Whether to even out the samples' depth or loading, where that fits."),
    "kind": (str, "counts, compositions, intensities or log; else it is detected."),
    "study": (str, "The study, which no recommendation for this dataset may learn from."),
}


def with_input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Spell out a command's `options: InputOptions` as `--label`, `--sheet` and the rest."""

    @wraps(command)
    def spelled_out(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _INPUT_OPTIONS}
        for name in LISTS:
            given[name] = tuple(item for text in given[name] or () for item in split_names(text))
        command(options=InputOptions(**given), **arguments)

    parameters = dict(inspect.signature(command).parameters)
    del parameters["options"]
    for name, (kind, text) in _INPUT_OPTIONS.items():
        annotation = Annotated[kind | None, typer.Option(help=text, rich_help_panel="Input")]  # type: ignore[valid-type]
        parameters[name] = inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )
    spelled_out.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    spelled_out.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    return spelled_out
