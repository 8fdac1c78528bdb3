from dataclasses import replace

import polars as pl
import pytest
from repositories import analyse, column, ingest, pool, quick_request, rows, run, transfer, write

from fsrank.repository.jobs import backlog, steps
from fsrank.repository.jobs.export import stored_analysis
from fsrank.synthetic import continuous, survival


@pytest.mark.parametrize(
    ("study", "sidecar", "metric"),
    [(survival, "", "concordance"), (continuous, 'label = "level"', "r2")],
)
def test_two_studies_go_through_every_step(tmp_path, study, sidecar, metric):
    request = replace(quick_request(tmp_path), key_features=True, analysis=True)
    data = study(80, 10, n_planted=2, effect=3)
    table = data.obs.hstack(pl.DataFrame(data.X, data.features))
    for name, part in (("a", table[:40]), ("b", table[40:])):
        write(request.source / f"{name}.csv", part.write_csv())
        write(request.source / f"{name}.csv.toml", f'question = "q"\n{sidecar}')
    ingest(request)
    assert not backlog.to_characterise(request)
    run(steps.score, request, backlog.to_score(request))
    run(steps.find_key_features, request, backlog.to_search(request)[:1])
    analyse(request), pool(request), transfer(request)

    assert not rows(tmp_path, "FROM failures")
    assert not backlog.to_score(request) + backlog.to_retrain(request)
    assert column(tmp_path, "SELECT DISTINCT outcome FROM datasets") == [data.roles.outcome]
    assert column(tmp_path, "SELECT DISTINCT protocol FROM pair_scores") == [data.roles.outcome]
    for view in ("pair_scores", "performance", "transfers", "key_feature_accuracy"):
        assert column(tmp_path, f"SELECT DISTINCT metric FROM {view}") == [metric]
    leading = column(tmp_path, "SELECT feature FROM pooled_effects ORDER BY p LIMIT 2")
    assert sorted(leading) == ["planted_0", "planted_1"]
    stored = stored_analysis(request.repository, "a")
    query = "SELECT estimate FROM performance WHERE dataset = 'a' ORDER BY model"
    assert stored.performance["estimate"].to_list() == column(tmp_path, query)
    assert (stored.key_features.metric, stored.evaluation.protocol.metric) == (metric, metric)
