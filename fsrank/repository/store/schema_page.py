"""Write docs/schema.md from the comments in the database."""

from itertools import groupby
from tempfile import TemporaryDirectory

from fsrank.repository.store.queries import saved_queries
from fsrank.repository.store.repository import Repository

_HEAD = """\
# SQL schema

The views of `fsrank.duckdb`, which keep their names and columns between releases. The tables behind them are in the schema `store`, may change, and carry comments too. [Running a lab repository](repository.md#query-the-results) shows how to open the file.

This page is generated: `python -m fsrank.repository.store.schema_page > docs/schema.md`.

## Saved queries

Run one with `fsrank sql NAME`.

| Name | Answers |
|---|---|"""  # noqa: E501


def schema_page() -> str:
    with TemporaryDirectory() as folder:
        repository = Repository.at(folder)
        repository.prepare()
        columns = [row for row in repository.read("columns") if row["schema_name"] == "main"]
    lines = [_HEAD, *(f"| `{name}` | {saved.about} |" for name, saved in saved_queries().items())]
    for (view, about), rows in groupby(columns, lambda row: (row["table_name"], row["about"])):
        lines += ["", f"## {view}", "", about, "", "| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{r['column_name']}` | {r['data_type']} | {r['comment']} |" for r in rows]
    return "\n".join(lines)


if __name__ == "__main__":
    print(schema_page())
