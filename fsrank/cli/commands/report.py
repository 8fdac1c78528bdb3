"""`fsrank report`."""

from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli import parameters
from fsrank.cli.printing import print_json, print_table, say
from fsrank.errors import FsrankError, listing


def report(
    out: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("metamodels.html"),
    protocol: Annotated[
        str | None, typer.Option(help="'standard' or 'paper'; else the first that has results.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if it is no earlier report.")
    ] = False,
    home: parameters.Home = None,
    json: parameters.Json = False,
) -> None:
    """Draw each question's transfers and pooled effects, and the metamodels, as one HTML file."""
    from fsrank.errors import look_up
    from fsrank.model_selection.protocols import PROTOCOLS
    from fsrank.report import metamodels, questions
    from fsrank.repository.store.snapshot import metamodel_table, question_tables

    if out.is_dir():
        out /= "metamodels.html"
    if out.exists() and not force:
        with out.open("rb") as existing:
            start = existing.read(1000).decode(errors="replace")
        if not any(f"<title>{page.TITLE}</title>" in start for page in (metamodels, questions)):
            raise FsrankError(f"{out} exists. Choose another --out, or add --force.")
    for chosen in [look_up(PROTOCOLS, protocol, "protocol")] if protocol else PROTOCOLS.values():
        summary = metamodel_table(home, chosen, "metamodel_summary")
        if not summary.is_empty():
            break
    asked = question_tables(home)
    if summary.is_empty() and (protocol or not asked):
        option = f" --protocol {protocol}" if protocol else ""
        raise FsrankError(
            f"No metamodels have been evaluated yet. Run `fsrank sync{option}` on some datasets; "
            "`fsrank corpus` downloads 59."
        )
    tables = [
        metamodel_table(home, chosen, f"metamodel_{name}")
        for name in ("evaluations", "summary", "tests", "losses")
    ]
    if asked:
        values = metamodels.metamodel_values(chosen.name, *tables) if summary.height else {}
        page = questions.questions_report(asked, values)
    else:
        page = metamodels.metamodel_report(chosen.name, *tables)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page, encoding="utf-8")
    if json:
        name = chosen.name if summary.height else None
        print_json({"report": out, "protocol": name, "summary": summary, "questions": [*asked]})
        return
    if summary.height:
        figures = summary.select("metamodel", "scheme", "n_datasets", "spearman", "plc")
        print_table(figures.sort("scheme", "plc"), f"The {chosen.name} protocol")
    say(f"\nWrote {out}{f', with the studies of {listing(asked)}' if asked else ''}.")
