import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import (
    Force,
    Home,
    Json,
    Prevalence,
    Seed,
    Threads,
    with_input_options,
)
from fsrank.cli.printing import print_json, progress_bar, say
from fsrank.data.options import InputOptions

_LONG_TABLES = ("features", "samples", "held_out_predictions", "held_out_rounds", "kaplan_meier")


@with_input_options
def analyze(
    files: Annotated[list[Path], typer.Argument(help="A matrix, or one for each cohort.")],
    options: InputOptions,
    out: Annotated[Path, typer.Option(help="The folder for the report, tables and model.")],
    validate: Annotated[
        Path | None, typer.Option(help="Another cohort, to test the finished models on.")
    ] = None,
    positive: Annotated[str | None, typer.Option(help="The class to detect.")] = None,
    specificity: Annotated[float, typer.Option(help="What cutoffs are set for.")] = 0.9,
    prevalence: Prevalence = None,
    max_features: Annotated[
        int | None, typer.Option(min=1, help="The most features that a model may need.")
    ] = None,
    force: Force = False,
    home: Home = None,
    seed: Seed = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """The whole answer for one study: a report, tables, figures, and a model to keep."""
    import fsrank
    from fsrank.cli.loading import load_cohort, noting
    from fsrank.report import analysis as report
    from fsrank.report import tables
    from fsrank.report.wording import answers, summary
    from fsrank.repository.store.layout import Layout

    with noting() as notes:
        analysis = fsrank.analyze(
            [load_cohort(file, options, len(files) > 1) for file in files],
            validation=validate and load_cohort(validate, options, True),
            prevalence=prevalence,
            command=shlex.join(["fsrank", *sys.argv[1:]]),
            out=out,
            force=force,
            positive=positive,
            specificity=specificity,
            max_features=max_features,
            home=Layout.at(home).home,
            seed=seed,
            threads=threads,
            progress=progress_bar,
        )
    if json:
        found = tables.frames(analysis)
        shown: dict = {
            name: found.get(name, []) for name in tables.NAMES if name not in _LONG_TABLES
        }
        verdict = {
            "verdict": analysis.verdict,
            "signal": analysis.signal,
            "p_value": analysis.test.p_value,
            "positive": analysis.positive,
            "formula": analysis.formula,
        }
        paths = {"report": out / report.REPORT, "model": out / report.MODEL}
        about = {"dataset": analysis.problem.name, "answers": answers(analysis), "notes": notes}
        print_json(about | verdict | paths | shown)
        return
    say(f"{summary(analysis)}\n")
    for question, answer in answers(analysis).items():
        say(question, style="bold")
        say(f"{answer}\n")
    say(f"Report: {out / report.REPORT}\nModel:  {out / report.MODEL}")
