"""Blocks of columns, and columns on another scale, get a question. Groups and cohorts do not."""

import numpy as np
import pytest

from fsrank.errors import InputError

SAMPLES = [f"S{at}" for at in range(1, 9)]
SHEET = [["sample", "class"], *([name, "ab"[at % 2]] for at, name in enumerate(SAMPLES))]
X = np.random.default_rng(0).lognormal(12, 1, (8, 40)).round(1)
SMALL = np.random.default_rng(1).random((8, 40)).round(3)


def table(names, *blocks):
    values = np.vstack(blocks).T.tolist()
    return [["gene", *names], *([f"G{at}", *row] for at, row in enumerate(values))]


def named(*patterns):
    return [pattern.format(sample) for pattern in patterns for sample in SAMPLES]


@pytest.mark.parametrize("sheet", [None, SHEET])
@pytest.mark.parametrize(
    ("patterns", "second", "layer"),
    [
        (("{}_count", "{}_FPKM"), X * 2, "count"),
        (("Norm. intensity {}", "Intensity {}"), X * 2, "norm intensity"),
        (("{} (area)", "{} (RT)"), SMALL, "area"),
        (("{}", "{}.pval"), SMALL, "plain"),
        (("{}_foo", "{}_bar"), SMALL, "foo"),
    ],
)
def test_blocks_get_a_question_that_layer_answers(read, patterns, second, layer, sheet):
    rows = table(named(*patterns), X, second)
    with pytest.raises(InputError, match=r"2 blocks of columns.*--layer"):
        read(rows, sheet=sheet)
    data = read(rows, layer=layer, sheet=sheet)
    np.testing.assert_array_equal(data.X, X)
    assert data.samples == SAMPLES
    assert len(read(rows, layer="all").X) == 16
    with pytest.raises(InputError, match="no block of values 'other'"):
        read(rows, layer="other")


def test_blocks_with_a_repeated_name_or_two_header_lines(read):
    values = np.stack([X, SMALL], axis=1).reshape(16, -1)
    paired = table([name for sample in SAMPLES for name in (sample, "Score")], values)
    two_lines = table(np.repeat(SAMPLES, 2).tolist(), values)
    two_lines.insert(1, ["", *["Signal", "p-value"] * 8])
    for rows, layer in ((paired, "plain"), (two_lines, "signal")):
        with pytest.raises(InputError, match="2 blocks"):
            read(rows)
        data = read(rows, layer=layer)
        np.testing.assert_array_equal(data.X, X)
        assert data.samples == SAMPLES


@pytest.mark.parametrize(
    "patterns",
    [("{}_pre", "{}_post"), ("CT_{}", "RT_{}"), ("low_intensity_{}", "high_intensity_{}")],
)
def test_groups_and_visits_are_samples(read, patterns):
    assert len(read(table(named(*patterns), X, X[::-1] * 2)).X) == 16


def test_blocks_of_features_are_features(read):
    header = ["sample", "class", *(f"{a}_{b}" for a in "pqrs" for b in ("area", "ratio"))]
    rows = [[*line, *x] for line, x in zip(SHEET[1:], X[:, :8].tolist(), strict=True)]
    np.testing.assert_array_equal(read([header, *rows]).X, X[:, :8])


def test_cohorts_may_differ_in_scale(read):
    for names in (
        [f"GSM{at}" for at in range(16)],
        [f"{site}_{at}" for site in ("north", "south") for at in range(8)],
    ):
        assert len(read(table(names, X, np.log2(X))).X) == 16


def test_columns_on_another_scale_get_a_question(read):
    rows = table(["Confidence", "pI", *SAMPLES], SMALL[:1], SMALL[1:2] + 6, X)
    with pytest.raises(InputError, match=r"samples: Confidence, pI\?.*--drop 'Confidence,pI'"):
        read(rows)
    np.testing.assert_array_equal(read(rows, drop="Confidence,pI").X, X)
    assert len(read(rows, keep="Confidence,pI").X) == 10


def test_a_sheet_answers_the_question_of_scale(read):
    rows = table(["Confidence", "Blank", *SAMPLES], SMALL[:2], X)
    data = read(rows, sheet=[*SHEET, ["Blank", "a"]])
    assert data.samples == ["Blank", *SAMPLES]
    assert any("Left out Confidence" in note for note in data.notes)


def test_a_weak_sample_is_still_a_sample(read):
    assert len(read(table([*SAMPLES, "S9"], X, X[:1] / 200)).X) == 9


def test_numbered_columns_of_another_quantity_are_no_cohort(read):
    names = [*named("Intensity {}"), *(f"Score T{at}" for at in range(6))]
    with pytest.raises(InputError, match="samples: Score T0, Score T1"):
        read(table(names, X, SMALL[:6]))
