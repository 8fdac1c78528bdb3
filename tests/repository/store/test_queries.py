import io
import json

import polars as pl
import pytest
from repositories import quick_request, rows, score, write_dataset

from fsrank.cli.exporting import exported
from fsrank.errors import InputError
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.queries import query, saved_queries


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Two datasets. On a, chi2 and fisher tie for best; on b, chi2 wins alone."""
    request = quick_request(tmp_path_factory.mktemp("home"))
    for seed, name in enumerate("ab"):
        write_dataset(request.source / f"{name}.csv", seed)
    score(request)
    with request.repository.transaction() as session:
        session.connection.execute("""
            UPDATE store.pair_score SET n_features = 1, score = CASE
                WHEN classifier = 'svm' AND selector = 'chi2' THEN 0.9
                WHEN classifier = 'svm' AND selector = 'fisher' AND dataset_id = 1 THEN 0.9
                ELSE 0.5 END;
        """)
    return request.home


@pytest.mark.parametrize("name", saved_queries())
def test_each_saved_query_runs_and_says_what_it_answers(home, name):
    assert query(Layout(home), name).width > 1
    assert saved_queries()[name].about.endswith(".")


def test_saved_queries_give_the_right_answers(home):
    assert [row[:5] for row in rows(home, "best_pairs")] == [
        (name, "paper", "chi2", "svm", 0.9) for name in "ab"
    ]
    assert [row[1:4] for row in rows(home, "Selector-Win-Rates")[:3]] == [
        ("chi2", 1.5, 0.75),
        ("fisher", 0.5, 0.25),
        ("forest", 0, 0),
    ]
    assert rows(home, "leaderboard")[1][1:6] == ("fisher", "svm", 0.7, 0.2, 1)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM store.dataset",
        "DROP VIEW datasets",
        "SELECT 1; DELETE FROM store.dataset",
        "CREATE TABLE t AS PIVOT pair_scores ON selector USING max(gmean)",
        "COPY (SELECT 1) TO '{home}/fsrank.duckdb'",
        "COPY (PIVOT pair_scores ON selector USING max(gmean)) TO '{home}/fsrank.duckdb.wal'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '{home}/new.csv'",
        "COPY (SELECT 1) TO '{home}/store/arrays/new.csv'",
        "ATTACH '{home}/store/live.duckdb'",
        "SET enable_external_access = true",
        "FROM read_csv('{home}/inbox/a.csv')",
        "FROM read_csv('{home}/store/arrays/../../inbox/a.csv')",
    ],
)
def test_sql_can_change_nothing_and_read_nothing_else(home, statement):
    def files():
        return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}

    before = files()
    with pytest.raises(InputError):
        rows(home, statement.format(home=home))
    assert files() == before


def test_any_question_is_answered_whatever_its_types(home):
    assert len(rows(home, "PIVOT pair_scores ON selector USING max(gmean) GROUP BY dataset")) == 2
    assert ("datasets",) in rows(home, "SHOW TABLES")
    assert rows(home, "SELECT 1 a, 2 a, sum(3), 1.5, INTERVAL 1 DAY;") == [(1, 2, 3, 1.5, "1 day")]


def test_exports_keep_values_and_no_csv_cell_is_a_formula(home):
    table = query(Layout(home), """SELECT '=1+1' AS "@a", -2 AS b, ['x', 'y'] AS c""")
    assert exported(table, "csv").decode() == """\'@a,b,c\n'=1+1,-2,"[""x"", ""y""]"\n"""
    assert json.loads(exported(table, "json")) == [{"@a": "=1+1", "b": -2, "c": ["x", "y"]}]
    assert pl.read_parquet(io.BytesIO(exported(table, "parquet"))).equals(table)


def test_the_commands(home, tmp_path, cli):
    names = ("sql", "SELECT dataset FROM datasets ORDER BY ALL", "--home", home)
    assert cli(*names, "--json").json == [{"dataset": "a"}, {"dataset": "b"}]
    cli(*names, "--out", tmp_path / "names.csv")
    assert (tmp_path / "names.csv").read_text() == "dataset\na\nb\n"
    assert "already exists" in cli(*names, "--out", tmp_path / "names.csv", ok=False).stderr
    assert "best_pairs" in cli("sql", "best", "--home", home, ok=False).stderr
    assert "no repository" in cli("status", "--home", tmp_path / "none", ok=False).stderr
    assert not (tmp_path / "none").exists()
