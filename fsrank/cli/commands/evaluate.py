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
    from dataclasses import replace

    from fsrank.cli.loading import load_problem
    from fsrank.model_selection.pairs import score_pairs
    from fsrank.model_selection.protocols import protocol_named

    chosen = protocol_named(protocol)
    if boruta:
        chosen = replace(chosen, selectors=(*chosen.selectors, "boruta"))
    problem = load_problem(file, options)
    rounds = range(repeats or chosen.repeats)
    with progress_bar("Cross-validating") as progress:
        result = score_pairs(problem, chosen, rounds, seed=seed, threads=threads, progress=progress)
    if json:
        run = {
            "dataset": problem.name,
            "protocol": chosen.name,
            "repeats": len(rounds),
            "seed": seed,
        }
        print_json(run | {"scores": result.scores, "notes": problem.notes})
        return
    print_table(result.scores, f"{problem.name}: {chosen.name} protocol, {len(rounds)} repeat(s)")
    say(
        "\nEach pair is scored at its best number of features, so these scores rank the pairs but "
        "overstate accuracy.\nFor accuracy on new samples, run: fsrank analyze"
    )
