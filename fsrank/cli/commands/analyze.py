from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import File, Force, Home, Json, Seed, Threads, with_input_options
from fsrank.cli.printing import print_json, progress_bar, say
from fsrank.data.options import InputOptions


@with_input_options
def analyze(
    file: File,
    options: InputOptions,
    out: Annotated[Path, typer.Option(help="The folder for the report, tables and model.")],
    positive: Annotated[str | None, typer.Option(help="The class to give sensitivity for.")] = None,
    specificity: Annotated[float, typer.Option(help="The specificity to give it at.")] = 0.9,
    max_features: Annotated[
        int | None, typer.Option(min=1, help="The most features that the model may need.")
    ] = None,
    force: Force = False,
    home: Home = None,
    seed: Seed = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """The whole answer for one file: a report, tables, figures, and a model to keep."""
    import fsrank
    from fsrank.cli.loading import load, noting
    from fsrank.report import analysis as report
    from fsrank.report.wording import answers
    from fsrank.repository.store.layout import Layout

    with noting() as notes:
        analysis = fsrank.analyze(
            load(file, options),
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
        tables = report.tables(analysis)
        del tables["held_out_predictions"]
        verdict = {"signal": analysis.signal, "p_value": analysis.key_features.p_value}
        paths = {"report": out / report.REPORT, "model": out / report.MODEL}
        about = {"dataset": analysis.problem.name, "answers": answers(analysis), "notes": notes}
        print_json(about | verdict | paths | tables)
        return
    for question, answer in answers(analysis).items():
        say(question, style="bold")
        say(f"{answer}\n")
    say(f"Report: {out / report.REPORT}\nModel:  {out / report.MODEL}")
