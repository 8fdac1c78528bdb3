import shlex
from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import Json, Threads
from fsrank.cli.printing import print_json, print_table, remark, say
from fsrank.cli.running import narration, print_status
from fsrank.errors import FsrankError


def demo(
    home: Annotated[Path, typer.Option(help="A folder for the demo alone.")] = Path("fsrank-demo"),
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Run the whole system on generated datasets with planted genes."""
    from fsrank.flows.launch import sync_once
    from fsrank.repository.jobs.demo import dataset_summary, fill_inbox
    from fsrank.repository.jobs.request import Request
    from fsrank.repository.jobs.status import repository_status
    from fsrank.repository.store.queries import query

    request = Request(home, threads=threads, by_hand=True).checked()
    repository = request.repository
    remark(f"Generated {fill_inbox(repository)} datasets in {repository.inbox}.")
    with narration(quiet=True) as listen:
        sync_once(request, listen)

    status = repository_status(repository)
    if len(status["failures"]):
        print_status(status)
        raise FsrankError("The demo did not finish: see the failures above.")
    results = dataset_summary(repository)
    metamodels = query(repository, "metamodel_comparison").drop("protocol", "n_datasets")
    transfers = query(repository, "what_travels").drop("metric")
    genes = query(repository, "recurring_genes").drop_nulls("question")
    genes = genes.select("feature", "effect", "low", "high", "i2", "fdr")
    if json:
        tables = {"metamodels": metamodels, "transfers": transfers, "pooled_effects": genes}
        return print_json({"home": repository.home, "datasets": results, **tables})
    print_table(results, "\nWhat the flows found")
    say("nested: balanced accuracy on unseen samples. planted: key genes that are truly planted.")
    print_table(transfers, "\nThree cohorts of one question: balanced accuracy at another site")
    print_table(genes.drop("fdr"), "\nTheir pooled effects, at a false discovery rate of 5%")
    say("effect: in standard deviations. i2: how much the cohorts disagree, from 0 to 1.")
    print_table(metamodels, "\nHow well each metamodel ranks the pairs of an unseen dataset")
    say("spearman: agreement with the true ranking. plc: score lost on the way; lower is better.")
    say("\nTry next", style="bold")
    folder, file = shlex.quote(str(home)), shlex.quote(str(home / "inbox" / "three_subtypes.csv"))
    for command in (
        f"report --home {folder} --out {shlex.quote(str(home / 'report.html'))}",
        f"export site_north --home {folder} --out {shlex.quote(str(home / 'site_north'))}",
        f"analyze {file} --out {shlex.quote(str(home / 'analysis'))}",
        f"recommend {file}",
        f"sql leaderboard --home {folder}",
        f"serve --home {folder}",
    ):
        say(f"  fsrank {command}")
    return None
