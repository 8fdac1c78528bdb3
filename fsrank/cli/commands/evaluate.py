from typing import Annotated

import typer

from fsrank.cli.parameters import (
    File,
    Json,
    ProtocolName,
    Repeats,
    Seed,
    Threads,
    with_input_options,
)
from fsrank.cli.printing import print_json, print_table, progress_bar, say
from fsrank.data.options import InputOptions
from fsrank.errors import counted


@with_input_options
def evaluate(
    file: File,
    options: InputOptions,
    protocol: ProtocolName = None,
    repeats: Repeats = None,
    boruta: Annotated[bool, typer.Option("--boruta", help="Add Boruta as a selector.")] = False,
    seed: Seed = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Cross-validate every pair of selector and classifier."""
    import fsrank
    from fsrank.cli.loading import load, noting
    from fsrank.model_selection.protocols import protocol_for

    data = load(file, options)
    chosen = protocol_for(data.roles.outcome, protocol)
    selectors = [*chosen.selectors, "boruta"] if boruta else None
    with noting() as notes, progress_bar("Cross-validating") as progress:
        result = fsrank.evaluate(
            data,
            protocol=chosen.name,
            repeats=repeats,
            selectors=selectors,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if json:
        run = {
            "dataset": data.name,
            "protocol": chosen.name,
            "repeats": result.repeats,
            "seed": seed,
        }
        print_json(run | {"scores": result.scores, "notes": notes})
        return
    print_table(
        result.scores, f"{data.name}: {chosen.name} protocol, {counted(result.repeats, 'repeat')}"
    )
    say(
        "\nEach pair is scored at its best number of features, so these scores rank the pairs but "
        "overstate accuracy.\nFor accuracy on new samples, run: fsrank analyze"
    )
