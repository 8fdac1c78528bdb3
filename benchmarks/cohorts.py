"""Each cohort of a real study left out in turn, beside z-scores within cohorts and ridge."""

import warnings
from dataclasses import replace
from itertools import permutations

import numpy as np
import polars as pl
from corpus import argument_parser
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import fsrank
from fsrank._runtime.threads import parallel_map
from fsrank.analysis.validation import transfer
from fsrank.io.arrays import as_dataset

STUDIES = ("aml_subtype", "breast_er", "crc_metagenomes", "melanoma_response", "batch_autism")


def z_scores(X: np.ndarray) -> np.ndarray:
    """Of one cohort, which is logged first if it is raw."""
    if np.nanmax(X) > 64 or (np.nanmin(X) == 0 and np.mean(X == 0) > 0.3):
        X = np.log2(X + np.nanmin(X[X > 0]))
    return np.nan_to_num((X - np.nanmean(X, axis=0)) / (np.nanstd(X, axis=0) + 1e-9))


def left_out(data: fsrank.Dataset, cohort: str, contenders: list[str]) -> list[float]:
    """Balanced accuracy and AUC, for each contender. The peer sees the whole new cohort at once."""
    assert data.y is not None and data.batches is not None  # noqa: PT018
    test, figures = data.batches == cohort, []
    for name in contenders:
        X = data.X
        if name == "z-scores, ridge":
            X = np.empty_like(X)
            for each in set(data.batches):
                X[data.batches == each] = z_scores(data.X[data.batches == each])
            model = LogisticRegressionCV(
                Cs=np.geomspace(1e-4, 1, 5), class_weight="balanced", scoring="neg_log_loss"
            ).fit(X[~test], data.y[~test])
        else:
            model = getattr(fsrank, name)(random_state=0)
            model.fit(X[~test], data.y[~test], batches=data.batches[~test])
        chances = model.predict_proba(X[test])
        figures += [
            balanced_accuracy_score(data.y[test], model.classes_[chances.argmax(axis=1)]),
            roc_auc_score(
                data.y[test],
                chances[:, 1:] if chances.shape[1] == 2 else chances,
                multi_class="ovr",
            ),
        ]
    return figures


def pairwise(data: fsrank.Dataset) -> None:
    """As `analyze --validate` would, from each cohort alone to each other one."""
    assert data.batches is not None

    def cohort(name: str) -> fsrank.Dataset:
        rows = data.batches == name
        return replace(as_dataset(data.X[rows], data.y[rows]), name=name)

    for pair in permutations(sorted(set(data.batches)), 2):
        figures = dict(transfer([*map(cohort, pair)], None, None)["metric", "estimate"].rows())
        print(" to ".join(pair), {name: round(each, 3) for name, each in figures.items()})


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--studies", nargs="+", default=STUDIES)
    parser.add_argument(
        "--models", nargs="+", default=["AutoClassifier", "Signature", "z-scores, ridge"]
    )
    parser.add_argument("--pairwise", action="store_true", help="train on one cohort at a time")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    folder = arguments.shared / "studies"
    outcomes = dict(
        pl.read_csv(folder / "cohorts.tsv", separator="\t")["name", "outcome_column"].rows()
    )
    for study in arguments.studies:
        sheet = folder / study / "samples.csv"
        data = fsrank.read(folder / study / "matrix.parquet", outcomes[study], sheet)
        if arguments.pairwise:
            pairwise(data)
            continue
        assert data.batches is not None
        cohorts = sorted(set(data.batches))
        figures = np.array(
            parallel_map(lambda c, d=data: left_out(d, c, arguments.models), cohorts)
        )
        for name, both in zip(
            arguments.models, np.split(figures, len(arguments.models), axis=1), strict=True
        ):
            accuracy, area = both.mean(axis=0)
            print(
                f"{study}, {name}: balanced accuracy {accuracy:.3f}, AUC {area:.3f}; "
                f"by cohort {both[:, 0].round(2)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
