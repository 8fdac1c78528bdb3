"""The compiled pass, against Python's `float` and against the general parser."""

import numpy as np
import pytest

from fsrank.errors import InputError
from fsrank.io.text import delimited
from fsrank.io.text import lines as text
from fsrank.io.text.scanning import scan_rows


def scan(cells):
    data = np.frombuffer(("\n".join(cells) + "\n").encode(), np.uint8)
    out, places = np.empty((len(cells), 1)), np.empty(len(cells), dtype=np.int64)
    marks = np.frombuffer(b',."', np.uint8)
    n_others, _ = scan_rows(data, marks, np.zeros(1, bool), out, places, np.empty_like(data))
    assert places[:n_others].tolist() == np.flatnonzero(np.isnan(out)).tolist()
    return out[:, 0]


@pytest.mark.parametrize("style", ["{!r}", "{:.3f}", "{:.0f}", "{:+.8E}", "{:.17e}", "{:.20f}"])
def test_numbers_are_rounded_as_python_rounds_them(style):
    random = np.random.default_rng(0)
    values = random.normal(size=30_000) * 10.0 ** random.integers(-8, 20, 30_000)
    cells = [style.format(value) for value in values.tolist()]
    found = scan(cells)
    is_read = ~np.isnan(found)
    assert is_read.mean() > 0.15
    np.testing.assert_array_equal(found[is_read], np.array(list(map(float, cells)))[is_read])


def test_what_is_no_plain_number_is_handed_back():
    halfway = "9007199254740993"
    cells = ["-", ".", "1e", "1e+", "1.2.3", "1x", "e5", "1e400", "1e99999999999999999999", "NA"]
    assert np.isnan(scan([*cells, halfway, "1" * 30, "1 2"])).all()


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (" ", ".")])
def test_both_parsers_read_a_file_alike(read, monkeypatch, separator, decimal):
    random = np.random.default_rng(0)
    odd = [
        "NA",
        "nan",
        "1e-40",
        '"2.5"',
        "Inf",
        "+3",
        "-0.0",
        *([] if separator == " " else ["", " 7 "]),
    ]
    names = ["007", f'"a{separator}b"', '"a""b"', '5"', '"two\nlines"', "β", *["plain"] * 60]
    rows = [["id", "class", *"ABCDEFGH"]]
    for at in range(400):
        cells = [
            str(random.choice(odd) if random.random() < 0.1 else random.normal()) for _ in range(8)
        ]
        label = ("NA", "None", "x")[at % 3]
        rows += [[random.choice(names), label, *(cell.replace(".", decimal) for cell in cells)]]
    rows.insert(300, [""])
    monkeypatch.setattr(text, "BLOCK_SIZE", 3000)
    expected = read(rows, separator, label="class", classes="NA,x")
    monkeypatch.setattr(delimited, "_CELLS_WORTH_A_KERNEL", 0)
    found = read(rows, separator, label="class", classes="NA,x")
    np.testing.assert_array_equal(found.X, expected.X)
    assert (found.samples, list(found.y)) == (expected.samples, list(expected.y))
    for broken in (rows[350][:-1], [*rows[350], 1]):
        with pytest.raises(InputError, match="cells, but the table has 10"):
            read([*rows[:350], broken, *rows[351:]], separator)
