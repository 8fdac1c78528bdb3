"""Every text layout, as it is written cleanly and as people and programs really save it."""

import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import fsrank
from fsrank.io.text import delimited
from fsrank.io.text import lines as text


def quoted(cells):
    return ['"' + str(cell).replace('"', '""') + '"' for cell in cells]


def layouts(samples, genes, y, X):
    """Each layout's rows, separator and sheet."""
    cells = [["NA" if np.isnan(value) else repr(value) for value in row] for row in X.tolist()]
    by_gene = [[gene, *row] for gene, row in zip(genes, zip(*cells, strict=True), strict=True)]
    by_sample = list(zip(samples, y, cells, strict=True))
    sheet = [["sample", "class"], *([name, label] for name, label, _ in by_sample[::-1])]
    classes = list(dict.fromkeys(y))
    cls = [[len(y), len(classes), 1], ["#", *classes], [classes.index(label) for label in y]]
    places = ["chr1", 100, 900, "+", 801]
    return {
        "rows": ([["id", "class", *genes], *([s, c, *x] for s, c, x in by_sample)], ",", None),
        "columns": ([["Sample", *samples], ["Label", *y], *by_gene], "\t", None),
        "sheet": ([["", *samples], *by_gene], ",", sheet),
        "short header": ([samples, *by_gene], "\t", sheet),
        "featureCounts": (
            [
                ["# Program:featureCounts v2; Command: -a genes.gtf"],
                ["Geneid", "Chr", "Start", "End", "Strand", "Length", *samples],
                *([gene, *places, *row] for gene, *row in by_gene),
            ],
            "\t",
            sheet,
        ),
        "GCT 1.2": (
            [
                ["#1.2"],
                [len(genes), len(samples)],
                ["Name", "Description", *samples],
                *([gene, "na", *row] for gene, *row in by_gene),
            ],
            "\t",
            "".join(" ".join(map(str, row)) + "\n" for row in cls),
        ),
        "GCT 1.3": (
            [
                ["#1.3"],
                [len(genes), len(samples), 1, 1],
                ["id", "entrez", *samples],
                ["tissue", "na", *y],
                *([gene, 7157, *row] for gene, *row in by_gene),
            ],
            "\t",
            None,
        ),
        "GEO": (
            [
                ["!Series_title", '"A study"'],
                ["!Sample_geo_accession", *quoted(samples)],
                ["!Sample_characteristics_ch1", *quoted(f"tissue: {label}" for label in y)],
                ["!series_matrix_table_begin"],
                quoted(["ID_REF", *samples]),
                *by_gene,
                ["!series_matrix_table_end"],
            ],
            "\t",
            None,
        ),
        "Orange": (
            [
                [*genes, "tissue", "who"],
                [*["continuous"] * len(genes), "discrete", "string"],
                [*[""] * len(genes), "class ", "meta"],
                *([*x, c, s] for s, c, x in by_sample),
            ],
            "\t",
            None,
        ),
        "ARFF": (
            [
                ["@relation study"],
                ["@attribute who string"],
                *([f"@attribute '{gene}' numeric"] for gene in genes),
                [f"@attribute tissue {{{' ,'.join(classes)}}}"],
                ["@data"],
                *([s, *x, c] for s, c, x in by_sample),
            ],
            ",",
            None,
        ),
    }


LAYOUTS = list(layouts(["s"], ["g"], ["a"], np.ones((1, 1))))
DECIMAL = re.compile(r"-?\d+\.\d\d?")


def each_number(change):
    return lambda rows, separator: (
        [[change(c) if DECIMAL.fullmatch(str(c)) else c for c in row] for row in rows],
        separator,
    )


def padded_as_excel_does(rows, separator):
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows], separator


ROW_QUIRKS = {
    "clean": lambda rows, separator: (rows, separator),
    "titles": lambda rows, sep: ([["Table S1"], [""], ["Exported on Monday"], *rows], sep),
    "empty rows": lambda rows, sep: ([line for row in rows for line in (row, [""])], sep),
    "rows of separators": lambda rows, sep: ([*rows, [""] * len(rows[-2]), [""]], sep),
    "decimal commas": lambda rows, _: each_number(lambda c: c.replace(".", ","))(rows, ";"),
    "padded": each_number(lambda cell: f"  {cell} "),
    "quoted": each_number(lambda cell: f'"{cell}"'),
    "quoted and padded": each_number(lambda cell: f'" {cell} "'),
    "thousands": each_number(lambda cell: f'"{float(cell):,.2f}"'),
    "true minus": each_number(lambda cell: cell.replace("-", "\u2212")),
    "trailing separators": lambda rows, sep: ([[*row, ""] for row in rows], sep),
    "saved by Excel": padded_as_excel_does,
}
# ARFF fixes its separator and decimal mark; R's short header, once padded, is refused.
NOT_WRITTEN = {
    ("ARFF", "decimal commas"),
    ("ARFF", "thousands"),
    ("short header", "saved by Excel"),
}


@pytest.mark.parametrize(
    ("layout", "quirk"),
    [(a, b) for a in LAYOUTS for b in ROW_QUIRKS if (a, b) not in NOT_WRITTEN],
)
def test_a_quirk_gives_the_clean_result(study, read, layout, quirk):
    rows, separator, sheet = layouts(study.samples, study.genes, study.y, study.X)[layout]
    study.check(read(*ROW_QUIRKS[quirk](rows, separator), sheet=sheet))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("line_end", "name"), [("\r\n", "data.txt"), ("\r", "data.txt.gz")])
def test_byte_order_mark_line_ends_and_gzip(study, write, layout, line_end, name):
    rows, separator, sheet = layouts(study.samples, study.genes, study.y, study.X)[layout]

    def saved(content, name):
        clean = write(content, "clean", separator).read_text()
        return write("\ufeff" + clean.rstrip("\n").replace("\n", line_end), name)

    study.check(fsrank.read(saved(rows, name), sheet=sheet and saved(sheet, "sheet")))


@st.composite
def datasets(draw):
    n_samples, n_genes = draw(st.integers(4, 9)), draw(st.integers(1, 8))
    numbers = st.one_of(st.floats(-1e12, 1e12), st.integers(2, 10**6).map(float), st.just(np.nan))
    X = draw(arrays(np.float64, (n_samples, n_genes), elements=numbers))
    X[0, :], X[:, 0] = np.arange(n_genes) + 0.5, np.arange(n_samples) + 0.25
    names = st.from_regex(r"[A-Z][a-zβ]{1,3}[-_.]?[0-9]{1,3}", fullmatch=True)
    samples = draw(st.lists(names, min_size=n_samples, max_size=n_samples, unique_by=str.lower))
    genes = [
        f"{name}g{at}"
        for at, name in enumerate(draw(st.lists(names, min_size=n_genes, max_size=n_genes)))
    ]
    classes = draw(st.sampled_from([("None", "OUD"), ("wt", "ko"), ("C", "T"), ("Inf", "mock")]))
    return samples, genes, draw(st.permutations([classes[at % 2] for at in range(n_samples)])), X


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(
    max_examples=10,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(datasets())
def test_a_random_dataset_reads_back_equal(read, layout, dataset):
    samples, genes, y, X = dataset
    data = read(*layouts(*dataset)[layout])
    np.testing.assert_array_equal(data.X, X)
    assert (data.samples, data.features, list(data.y)) == (samples, genes, y)


@settings(
    max_examples=10,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(datasets())
def test_a_random_corpus_file_reads_back_equal(read, dataset):
    samples, _, y, X = dataset
    codes = [str(sorted(set(y)).index(label)) for label in y]
    header = quoted(f"V{at + 1}" for at in range(len(samples)))
    data = read([header, codes, *X.T.tolist()], " ")
    np.testing.assert_array_equal(data.X, X)
    assert (list(data.y), data.source.format) == (codes, "corpus")


def test_blocks_and_threads_do_not_change_the_result(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_SIZE", 700)
    monkeypatch.setattr(delimited, "_CELLS_A_THREAD", 100)
    monkeypatch.setenv("FSRANK_THREADS", "3")
    X = np.random.default_rng(0).normal(size=(300, 6))
    X[X > 1] = np.nan
    names = [f'gene {at}, "iso"' + "\nform" * (at % 7 == 0) for at in range(300)]
    rows = [[name, *x] for name, x in zip(quoted(names), X.tolist(), strict=True)]
    data = read([["gene", *"abcdef"], *rows[:150], [""], *rows[150:]])
    np.testing.assert_array_equal(data.X, X.T)
    assert data.features == [name.replace("\n", " ") for name in names]


@pytest.mark.parametrize("style", ["{!r}", "{:.3f}", "{:.0f}", "{:+.8E}", "{:.17e}", "{:.20f}"])
def test_numbers_are_rounded_as_python_rounds_them(read, style):
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 6)) * 10.0 ** random.integers(-8, 20, (300, 6))
    cells = [[style.format(value) for value in row] for row in values.tolist()]
    rows = [[f"g{at}", *row] for at, row in enumerate(cells)]
    data = read([["gene", *"uvwxyz"], *rows])
    np.testing.assert_array_equal(data.X.T, [list(map(float, row)) for row in cells])


def test_a_title_with_as_many_words_as_columns(read):
    rows = [["gene", *"abcd"], *([f"G{at}", 1.5, 2, 3, at] for at in range(3))]
    assert read([["Table S2. Results, as exported"], [""], *rows], "\t").samples == list("abcd")
