from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fsrank.cli.parameters import File, Force, Json, Seed, Threads, with_input_options
from fsrank.cli.printing import print_json, print_table, progress_bar, remark, say
from fsrank.data.options import InputOptions

if TYPE_CHECKING:
    from fsrank.analysis.key_feature_result import KeyFeatures


@with_input_options
def keygenes(
    file: File,
    options: InputOptions,
    threshold: Annotated[
        float, typer.Option(help="The balanced accuracy, R² or concordance to aim for.")
    ] = 0.9,
    search: Annotated[
        str, typer.Option(help="'forward', or 'random' to try random combinations too.")
    ] = "forward",
    paper_budget: Annotated[
        bool, typer.Option("--paper-budget", help="3,000 Boruta iterations and 1,000 splits.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="A folder for tables and figures.")] = None,
    force: Force = False,
    seed: Seed = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Find a few key genes with Boruta and a wrapper, and how well they do on new samples."""
    import fsrank
    from fsrank.cli.loading import load, noting

    data = load(file, options)
    if out:
        from fsrank.report import files, key_features

        names = files.file_names(key_features.TABLES, key_features.FIGURES)
        files.check_free(out, names, force)
    with noting() as notes, progress_bar("Searching, and again inside each fold") as progress:
        result = fsrank.key_features(
            data,
            seed=seed,
            threshold=threshold,
            search=search.lower(),
            paper_budget=paper_budget,
            threads=threads,
            progress=progress,
        )
    if out:
        contents = files.as_files(key_features.tables(result), key_features.figures(result))
        files.write_files(out, contents, names, force)
        remark(f"Wrote tables and figures to {out}")
    if json:
        shown = (
            "headline",
            "verdict",
            "signal",
            "p_value",
            "kind",
            "metric",
            "stability",
            "features",
            "by_class",
        )
        fields = {name: getattr(result, name) for name in (*shown, "accuracy", "recalls", "curves")}
        print_json(fields | {"dataset": data.name, "notes": [*notes, *result.notes]})
    else:
        _print(result)


def _print(result: KeyFeatures) -> None:
    import polars as pl

    from fsrank.model_selection.protocols import METRIC_WORDS

    say(result.headline, style="bold")
    say(f"Kind of data: {result.kind} (--kind overrides it)\n")
    if result.test.is_confounded:
        say("No feature is named and no accuracy is given, since either might mislead.")
        return
    interval = pl.format("{} to {}", pl.col("nested_low").round(2), pl.col("nested_high").round(2))
    accuracy = result.accuracy.select(
        "classifier", "nested", interval.alias("95% interval"), "chance", "apparent", "all_features"
    )
    print_table(accuracy, METRIC_WORDS[result.metric].capitalize())
    say(
        "Expect `nested` on new samples. `apparent` is optimistic: "
        "it tests on the samples that chose the set.\n"
    )
    if result.recalls.height:
        print_table(
            result.recalls.pivot("classifier", index="class"), "Nested recall of each class"
        )
        say()
    others = result.accuracy.select(
        "classifier", "n_features", "stability", accuracy="nested_accuracy", gmean="nested_gmean"
    )
    others = others.select(column for column in others if not column.has_nulls())
    print_table(others, "The sets: their stability between folds, and other nested figures")
    if result.signal:
        _print_features(result)
    else:
        say("\nNo feature is shown as key: on these data, any list could be chance.")
    for note in result.notes:
        say(note)


def _print_features(result: KeyFeatures) -> None:
    import polars as pl

    for features in result.features.partition_by("classifier"):
        say()
        shown = features.select(
            "feature", "importance", "confirmed", "direction", folds="selection_share"
        )
        print_table(shown, f"Key features for {features['classifier'][0]}")
    say("`folds` is the share of outer folds that chose the feature too.\n")
    stand_ins = result.features.unique("feature", maintain_order=True)
    shown = stand_ins.select("feature", "detection", "correlates", pl.col("n_about_as_good"))
    print_table(shown, "Detection by class, and stand-ins")
