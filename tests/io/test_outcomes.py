import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset

N = 40
TIME = np.random.default_rng(0).exponential(30, N).round(1)
HAPPENED = np.arange(N) % 3 == 0
GENES = {f"gene_{i}": v for i, v in enumerate(np.random.default_rng(1).normal(8, 1, (6, N)))}
pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def events(absent=0, present=1):
    return [present if each else absent for each in HAPPENED]


@pytest.fixture(params=["in the matrix", "in a sheet"])
def read(request, tmp_path):
    def read(columns, **options):
        ids = {"sample": [f"s{i}" for i in range(N)]}
        if request.param == "in a sheet":
            pl.DataFrame(ids | columns).write_csv(tmp_path / "sheet.csv")
            columns, options = {}, options | {"sheet": tmp_path / "sheet.csv"}
        pl.DataFrame(ids | columns | GENES).write_csv(tmp_path / "study.csv")
        return fsrank.read(tmp_path / "study.csv", **options)

    return read


def assert_survival(data):
    assert data.y.dtype.names == ("event", "time")
    assert data.y["event"].tolist() == HAPPENED.tolist()
    assert data.y["time"].tolist() == TIME.tolist()
    assert data.features == list(GENES)


@pytest.mark.parametrize(
    ("time", "event", "absent", "present"),
    [
        ("time", "event", 0, 1),
        ("Time", "Status", 1, 2),
        ("futime", "fustat", False, True),
        ("OS_MONTHS", "OS_STATUS", "0:LIVING", "1:DECEASED"),
        ("DFS_MONTHS", "DFS_STATUS", "0:DiseaseFree", "1:Recurred/Progressed"),
        ("OS.time", "OS", 0.0, 1.0),
        ("OS", "OS_event", "no", "yes"),
        ("survival time (days)", "vital status", "Alive", "Dead"),
        ("time_to_relapse", "relapse", "no relapse", "relapse"),
    ],
)
def test_usual_pairs_are_found_unasked(read, time, event, absent, present):
    data = read({time: TIME, event: events(absent, present), "tissue": ["a", "b"] * 20})
    assert_survival(data)
    assert not any("are not features" in note for note in data.notes)
    assert any(f"the event is {data.roles.event_values[0]} (14)" in note for note in data.notes)


def test_any_pair_can_be_named(read):
    columns = {"zeit": TIME, "ende": events("A", "B"), "class": ["x", "y"] * 20}
    assert_survival(read(columns, time="Zeit", event="ende=b"))


def test_a_label_wins_over_a_usual_pair(read):
    data = read({"time": TIME, "event": events(), "diagnosis": ["ill", "well"] * 20})
    assert (data.roles.label, data.features) == ("diagnosis", list(GENES))


def test_a_time_course_is_no_survival(read):
    assert read({"time": [0, 6, 12, 24] * 10, "status": events()}).roles.time is None


def test_several_endpoints_must_be_chosen_among(read):
    columns = {"OS.time": TIME, "OS": events(), "PFI.time": TIME / 2, "PFI": events(1, 0)}
    data = read(columns)
    assert data.y is None
    assert "--time PFI.time --event PFI" in data.source.label_help
    assert_survival(read(columns, time="OS.time"))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("event", [0, 1, 2, 0]),
        ("censored", [0, 1, 1, 0]),
        ("event", ["A", "B", "A", "A"]),
        ("status", ["Dead", "Vivant", "Dead", "Dead"]),
        ("vital_status", ["Living", "Died of Disease", "Died of Other Causes", "Living"]),
    ],
)
def test_an_unclear_event_is_never_guessed(read, name, values):
    columns = {"time": TIME, name: values * 10}
    assert read(columns).y is None
    with pytest.raises(InputError, match="not clear which values"):
        read(columns, time="time", event=name)
    stated = read(columns, time="time", event=f"{name}={values[1]}")
    assert stated.y["event"].tolist() == [value == values[1] for value in values] * 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "event", "time": "time"}, "one outcome"),
        ({"time": "event", "event": "event"}, "both the time and the event"),
        ({"time": "stage", "event": "event"}, "must hold numbers, but it has I, II"),
        ({"time": "time", "event": "event=3"}, "has no value 3"),
        ({"time": "time", "covariates": "event"}, "cannot be a covariate"),
        ({"label": "time", "outcome": "number"}, "classes or continuous"),
    ],
)
def test_options_that_cannot_be_met_are_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read({"time": TIME, "event": events(), "stage": ["I", "II"] * 20}, **options)


def test_many_rare_numbers_are_continuous(read):
    ages = [None, *(30 + i * 7 % 16 for i in range(N - 1))]
    data = read({"age": ages}, label="age")
    assert data.y == pytest.approx(np.array(ages, float), nan_ok=True)
    assert read({"age": ages}, label="age", outcome="classes").y[1] == "30"


def test_a_grouping_beside_a_measurement_is_a_question(tmp_path):
    def read(columns, **options):
        ids = {"sample": [f"s{i}" for i in range(N)]}
        pl.DataFrame(ids | GENES).write_csv(tmp_path / "study.csv")
        pl.DataFrame(ids | columns).write_csv(tmp_path / "sheet.csv")
        return fsrank.read(tmp_path / "study.csv", sheet=tmp_path / "sheet.csv", **options)

    groups = ["a", "b"] * 20
    both = {"yield": TIME, "reactor": groups}
    unsettled = read(both)
    assert unsettled.y is None
    assert "reactor: a (20), b (20)\n  yield: numbers" in unsettled.source.label_help
    assert read(both, outcome="continuous").y.tolist() == TIME.tolist()
    assert read(both, classes=["a", "b"]).roles.label == "reactor"
    assert read({"yield": TIME, "diagnosis": groups}).roles.label == "diagnosis"
    assert read({"age": TIME, "RIN": TIME / 9, "tissue": groups}).roles.label == "tissue"


@pytest.mark.parametrize("mark", [" ", ".", ","])
def test_marks_between_thousands_in_a_sheet_are_read_or_asked_about(tmp_path, mark):
    days = np.arange(N) * 97 + 200
    ids = {"sample": [f"s{i}" for i in range(N)]}
    times = {"OS.time": [f"{day:,}".replace(",", mark) for day in days], "OS": events()}
    pl.DataFrame(ids | GENES).write_csv(study := tmp_path / "study.csv")
    pl.DataFrame(ids | times).write_csv(sheet := tmp_path / "sheet.csv", separator=";")
    if mark == " ":
        assert fsrank.read(study, sheet=sheet).y["time"].tolist() == days.tolist()
    else:
        with pytest.raises(InputError, match=r"'OS\.time'.*decimal mark or a thousands"):
            fsrank.read(study, sheet=sheet)


def test_a_few_numbers_stay_classes_unless_told(read):
    doses = {"dose": [0.0, 0.5, 5.0, 50.0] * 10}
    data = read(doses, label="dose")
    assert data.y[1] == "0.5"
    assert any("--outcome continuous" in note for note in data.notes)
    assert read(doses, label="dose", outcome="continuous").y[1] == 0.5


def test_python_gives_survival_in_its_usual_forms():
    X, frame = pl.DataFrame(GENES), pl.DataFrame({"days": TIME, "died": events()})
    structured = np.rec.fromarrays([HAPPENED, TIME], names="Status,Survival_in_days")
    for data in (as_dataset(X, structured), as_dataset(X, frame)):
        assert_survival(data)
        assert_survival(as_dataset(data.to_anndata()))
        assert_survival(as_dataset(data, batches=np.arange(N) % 2))
    assert_survival(as_dataset(X.hstack(frame), ("died", "days")))
    assert as_dataset(data, TIME).y.tolist() == TIME.tolist()
