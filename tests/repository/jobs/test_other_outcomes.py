"""Survival and continuous outcomes in a repository, beside classes."""

from dataclasses import replace

import polars as pl
import pytest
from repositories import (
    analyse,
    column,
    quick_request,
    rows,
    run,
    score,
    transfer,
    write,
    write_dataset,
)

from fsrank.cli.commands.report import report
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.report.analysis import tables
from fsrank.repository.jobs import backlog, inbox, steps
from fsrank.repository.jobs.export import stored_analysis
from fsrank.repository.store.snapshot import known_datasets
from fsrank.synthetic import continuous, survival

CASES = {
    "continuous": (continuous, 'label = "level"', "r2"),
    "survival": (survival, 'time = "months"\nevent = "event"', "concordance"),
}


def write_study(file, data, sidecar):
    write(file, data.obs.hstack(pl.DataFrame(data.X, data.features, orient="row")).write_csv())
    write(file.with_name(f"{file.name}.toml"), sidecar)


@pytest.mark.parametrize("outcome", CASES)
def test_they_are_stored_exported_and_pooled_and_teach_no_metamodel(outcome, tmp_path):
    (make, sidecar, metric), job = CASES[outcome], quick_request(tmp_path)
    whole = make(80, 12, n_planted=1, effect=2)
    halves = [replace(whole, X=whole.X[i::2], obs=whole.obs[i::2]) for i in range(2)]
    write_study(job.source / "a.csv", halves[0], f'{sidecar}\nquestion = "q"')
    score(job)
    run(steps.find_key_features, job, backlog.to_search(job))
    analyse(job)
    write_dataset(job.source / "classes.csv")
    assert (score(job), score(job)) == (["classes"], [])
    scored = "SELECT DISTINCT dataset, protocol, metric, gmean IS NULL FROM {} ORDER BY 1"
    for view in ("pair_scores", "pair_repeats", "pair_curves"):
        assert rows(job.home, scored.format(view)) == [
            ("a", outcome, metric, True),
            ("classes", "paper", "gmean", False),
        ]
    assert [each.name for each in known_datasets(job.home, job.scoring)] == ["classes"]
    assert column(job.home, "SELECT DISTINCT metric FROM key_feature_accuracy") == [metric]
    exported = tables.frames(stored_analysis(job.repository, "a"))
    assert exported["performance"].rows() == [
        row[1:7] for row in rows(job.home, "FROM performance")
    ]
    assert exported["signature"]["feature"][0] == "planted_0"

    write_study(job.source / "b.csv", halves[1], f'{sidecar}\nquestion = "q"')
    assert transfer(job) == ["a to b", "b to a"]
    assert rows(job.home, "FROM failures") == []
    assert rows(job.home, "SELECT DISTINCT metric, estimate > 0.6 FROM transfers") == [
        (metric, True)
    ]
    assert rows(job.home, "recurring_genes")[0][0] == "planted_0"
    report(tmp_path / "page.html", home=job.home)
    assert (tmp_path / "page.html").read_text().count("<img") == 2

    write(job.source / "classes.csv.toml", 'question = "q"')
    assert transfer(job) == []
    assert "different types" in column(job.home, "SELECT cause FROM failures")[0]


def test_another_number_under_the_same_name_is_refused(tmp_path):
    job, data, file = quick_request(tmp_path / "home"), continuous(30, 12), tmp_path / "a.csv"
    write_study(file, replace(data, obs=data.obs.with_columns(age=pl.col("level").reverse())), "")
    for _ in range(2):
        inbox.add(job.repository, file, InputOptions(label="level"))
    with pytest.raises(InputError, match=r"another outcome: age \(continuous\)"):
        inbox.add(job.repository, file, InputOptions(label="age", drop=("level",)))
