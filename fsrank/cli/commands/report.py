"""`fsrank report`."""

from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli import parameters
from fsrank.cli.printing import print_json, print_table, say
from fsrank.errors import FsrankError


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
    """Draw how well each metamodel ranks pairs on the repository's datasets, as one HTML file."""
    from fsrank.model_selection.protocols import PROTOCOLS, protocol_named
    from fsrank.report.metamodels import TITLE, metamodel_report
    from fsrank.repository.store.snapshot import metamodel_table

    if out.is_dir():
        out /= "metamodels.html"
    if out.exists() and not force:
        with out.open("rb") as existing:
            if f"<title>{TITLE}</title>".encode() not in existing.read(1000):
                raise FsrankError(f"{out} exists. Choose another --out, or add --force.")
    for chosen in [protocol_named(protocol)] if protocol else PROTOCOLS.values():
        summary = metamodel_table(home, chosen, "metamodel_summary")
        if not summary.is_empty():
            break
    else:
        option = f" --protocol {protocol}" if protocol else ""
        raise FsrankError(
            f"No metamodels have been evaluated yet. Run `fsrank sync{option}` on some datasets; "
            "`fsrank corpus` downloads 59."
        )
    evaluations, tests, loss_curves = (
        metamodel_table(home, chosen, f"metamodel_{name}")
        for name in ("evaluations", "tests", "losses")
    )
    page = metamodel_report(chosen.name, evaluations, summary, tests, loss_curves)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page, encoding="utf-8")
    if json:
        print_json({"report": out, "protocol": chosen.name, "summary": summary})
    else:
        figures = summary.select("metamodel", "scheme", "n_datasets", "spearman", "plc")
        print_table(figures.sort("scheme", "plc"), f"The {chosen.name} protocol")
        say(f"\nWrote {out}.")
