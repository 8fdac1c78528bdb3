"""`AutoClassifier` beside scikit-learn's balanced baselines, on the same untouched folds."""

import warnings
from typing import Any

import numpy as np
from corpus import argument_parser, problems
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsrank
from fsrank._runtime.threads import parallel_map
from fsrank.data.problem import Problem
from fsrank.model_selection.metrics import gmean


def fold_gmeans(problem: Problem, train: Any, test: Any) -> list[float]:
    X, y = problem.X[train], problem.y[train]
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
    forest = RandomForestClassifier(class_weight="balanced", random_state=0)
    auto = fsrank.AutoClassifier(random_state=0, study=problem.study or problem.name)
    auto.fit(X, y, subjects=problem.groups[train])
    X, new = imputer.fit_transform(X), imputer.transform(problem.X[test])
    predictions = [
        auto.predict(problem.X[test]),
        make_pipeline(StandardScaler(), logistic).fit(X, y).predict(new),
        forest.fit(X, y).predict(new),
    ]
    return gmean(problem.y[test], np.array(predictions)).tolist()


def mean_gmeans(problem: Problem) -> Any:
    rounds = (StratifiedGroupKFold(5, shuffle=True, random_state=seed) for seed in range(2))
    folds = [fold for each in rounds for fold in each.split(problem.X, problem.y, problem.groups)]
    return np.mean(parallel_map(lambda fold: fold_gmeans(problem, *fold), folds), axis=0)


def main() -> None:
    shared = argument_parser(__doc__).parse_args().shared
    warnings.simplefilter("ignore")
    for part in ("paper", "extra"):
        scores = np.array([mean_gmeans(problem) for problem in problems(shared, part)])
        groups = {"all": scores}
        if part == "extra":  # every other dataset had a part in choosing the ensemble's members
            groups["not used in its design"] = scores[1::2]
        for name, rows in groups.items():
            auto, logistic, forest = rows.mean(axis=0)
            print(
                f"{part}, {name} ({len(rows)} datasets): AutoClassifier {auto:.3f}, "
                f"logistic regression {logistic:.3f}, random forest {forest:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
