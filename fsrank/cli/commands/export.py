from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import Force, Home, Json, Threads
from fsrank.cli.printing import print_json, progress_bar, say


def export(
    name: Annotated[str, typer.Argument(help="A dataset of the repository.")],
    out: Annotated[Path, typer.Option(help="The folder for the report, tables and model.")],
    force: Force = False,
    home: Home = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Write a stored dataset's report, tables, figures and model, as `analyze` does."""
    from fsrank.report.analysis import MODEL, REPORT, check_folder, write_analysis
    from fsrank.repository.jobs.export import stored_analysis
    from fsrank.repository.store.layout import Layout

    analysis = stored_analysis(Layout.at(home), name, threads, progress_bar)
    check_folder(out, force)
    write_analysis(analysis, out, force)
    if json:
        about = {"dataset": analysis.problem.name, "verdict": analysis.verdict}
        print_json(about | {"report": out / REPORT, "model": out / MODEL})
    else:
        say(f"{analysis.problem.name}: {analysis.headline}.")
        say(f"Report: {out / REPORT}\nModel:  {out / MODEL}")
