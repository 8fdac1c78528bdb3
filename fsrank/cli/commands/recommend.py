"""`fsrank recommend`."""

from typing import TYPE_CHECKING, Annotated

import typer

from fsrank.cli import parameters
from fsrank.cli.printing import print_json, print_table, progress_bar, say
from fsrank.data.options import InputOptions
from fsrank.errors import listing

if TYPE_CHECKING:
    from fsrank.api.recommendation import Recommendation

_IN_JSON = (
    *("advice", "verdict", "ranking", "similar", "protocol", "model"),
    *("learned_from", "own_datasets", "left_out"),
)


@parameters.with_input_options
def recommend(
    file: parameters.File,
    options: InputOptions,
    protocol: parameters.ProtocolName = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="probe (the default) or instant; or the paper's network, lambdarank, "
            "lambdarank_tuned, knn, average_rank or random."
        ),
    ] = None,
    probe_repeats: Annotated[
        int | None,
        typer.Option(min=0, help="How often the probe tries every pair; 0 answers at once."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Pairs to print; --json gives all.")] = 12,
    home: parameters.Home = None,
    seed: parameters.Seed = 0,
    threads: parameters.Threads = None,
    json: parameters.Json = False,
) -> None:
    """Pick a selector and a classifier for a dataset, in seconds."""
    import fsrank
    from fsrank.cli.loading import load, noting
    from fsrank.repository.store.layout import Layout

    data = load(file, options)
    with noting(), progress_bar("Probing") as progress:
        result = fsrank.recommend(
            data,
            protocol=protocol,
            model=model,
            probe_repeats=probe_repeats,
            home=Layout.at(home).home,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if json:
        fields = {name: getattr(result, name) for name in _IN_JSON}
        print_json({"dataset": data.name, "pick": result.pick and vars(result.pick), **fields})
    else:
        _print(data.name, result, top)


def _print(name: str, result: Recommendation, top: int) -> None:
    import polars as pl

    from fsrank.model_selection.protocols import METRIC_WORDS, protocol_named

    ranking, metric = result.ranking, METRIC_WORDS[protocol_named(result.protocol).metric]
    say(f"{name}: {result.advice}", style="bold")
    if result.pick is None:
        say("Any order of the pairs would be luck, so none is shown; --json still has one.")
        return
    has_figures = result.pick.expected_loss is not None
    say()
    shown = ranking.head(top).select(
        "rank",
        "selector",
        "classifier",
        pl.col("n_features").alias("features"),
        pl.col("expected_gap").round(3).alias("gap"),
        pl.concat_list("gap_low", "gap_high")
        .map_elements(_interval, pl.String)
        .alias("90% interval"),
        pl.col("tied")
        .replace_strict({True: "yes", False: ""}, return_dtype=pl.String)
        .alias("tied with 1"),
    )
    print_table(shown.select(column for column in shown if not column.has_nulls()))
    if len(ranking) > top:
        say(f"... and {len(ranking) - top} more pairs; see --top.")
    if has_figures:
        say(f"\nThe gap is how far a pair's {metric} is expected to fall short of the best pair's.")
        say("It ranks pairs. For accuracy on new samples, run `fsrank analyze`.")
    if not result.learned_from:
        say(f"\nRanked by the probe alone, under the {result.protocol} protocol.")
        return
    say()
    source = pl.col("starter").replace_strict({True: "starter", False: "yours"})
    similar = result.similar.select(
        "dataset",
        source.alias("from"),
        "distance",
        pl.concat_str("best_selector", "best_classifier", separator=" + ").alias("its best pair"),
    )
    print_table(similar, "Most similar datasets")
    say(
        f"\nMetamodel {result.model}, {result.protocol} protocol, learned from "
        f"{result.learned_from} datasets ({result.own_datasets} of them yours)."
    )
    if result.left_out:
        say(f"Not learned from, being of the same study: {listing(result.left_out)}.")


def _interval(bounds: list[float | None]) -> str | None:
    low, high = bounds
    return None if low is None else f"{low:.3f} to {high:.3f}"
