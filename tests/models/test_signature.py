import ast
from dataclasses import replace
from math import log2

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score

from fsrank._runtime.stored import decode, encode
from fsrank.data.kinds import Kind
from fsrank.data.problem import prepare
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset
from fsrank.models.signature import fit_signature
from fsrank.models.signature_selection import RIDGE, Targets, forward_selection


def study(n=80, n_classes=2, markers=6, effect=1.5, seed=0, width=300):
    """Logs, in which each class but the first raises markers of its own."""
    rng, y = np.random.default_rng(seed), np.arange(n) % n_classes
    X = rng.normal(0, 0.7, (n, width)) + np.random.default_rng(99).normal(8, 1.5, width)
    for label in range(1, n_classes):
        X[y == label, (label - 1) * markers : label * markers] += 0.7 * effect
    return X, y


def problem_of(X, y, kind=None, batches=None):
    data = as_dataset(X, y)
    if batches is not None:
        data = data.with_role("batch", batches.astype(str).astype(object))
    problem = prepare(data, sorted(set(data.y)))
    return problem if kind is None else replace(problem, kind=kind)


def measured(logs, style):
    rng = np.random.default_rng(len(logs))
    loaded = logs + rng.normal(0, 1, (len(logs), 1))
    match style:
        case "logs":
            return logs, Kind.LOG
        case "loaded logs":
            return loaded, Kind.LOG
        case "intensities":
            return 2**logs, Kind.INTENSITIES
        case "loaded intensities":
            return 2**loaded, Kind.INTENSITIES
        case "zeros for gaps":
            return 2 ** (logs + 18) * (rng.random(logs.shape) > 0.15), Kind.INTENSITIES
        case "an odd column":
            return np.c_[logs[:, 0] - logs[:, 0].mean(), 2 ** loaded[:, 1:]], Kind.INTENSITIES
        case "counts":
            return rng.poisson(2**loaded).astype(float), Kind.COUNTS
        case "sparse counts":
            return rng.poisson(4 ** (logs - 9) * 2 ** (loaded - logs)).astype(float), Kind.COUNTS
        case "shares":
            return 2**logs / (2**logs).sum(axis=1, keepdims=True), Kind.COMPOSITIONS


def evaluated(formula, names, X):
    nodes = list(ast.walk(ast.parse(formula, mode="eval")))
    assert {node.id for node in nodes if isinstance(node, ast.Name)} <= {"x", "log2", "min", "max"}
    rows = (dict(zip(names, row.tolist(), strict=True)) for row in X)
    return np.array([eval(formula, {"log2": log2, "x": row}) for row in rows])


def names_for(columns):
    return [f"g{column}" for column in columns]


def auc_of(model, columns, X, y):
    return roc_auc_score(y, model.predict(X[:, columns])[:, 1])


@pytest.mark.parametrize(
    "style",
    [
        "logs",
        "loaded logs",
        "intensities",
        "loaded intensities",
        "zeros for gaps",
        "an odd column",
        "counts",
        "sparse counts",
        "shares",
    ],
)
def test_the_formula_is_the_model_and_finds_the_signal(style):
    logs, y = study(280, effect=2)
    X, kind = measured(logs, style)
    model, columns, held_out = fit_signature(problem_of(X[:80], y[:80], kind), max_features=10)
    names, new = names_for(columns), np.vstack([X[80:, columns], np.zeros(len(columns))])
    expected = model.predict(new)
    for label, positive in enumerate("ab"):
        formula = model.formula(names, ["a", "b"], positive)
        assert expit(evaluated(formula, names, new)) == pytest.approx(expected[:, label], abs=1e-9)
    assert len(formula) < 150 * len(columns)
    assert len(set(columns)) == len(columns) <= 10
    assert auc_of(model, columns, X[80:], y[80:]) > 0.9
    assert held_out.shape == (1, 80, 2)
    assert model.is_sound(len(columns), 2)


def test_several_classes_have_a_formula_each_and_names_stay_text():
    X, y = study(90, n_classes=3, effect=2.5)
    model, columns, _ = fit_signature(problem_of(X, y))
    awkward = ['"] + 1 + x["', "back\\slash", "two\nlines", "β-actin 🧬", "it's\ud800"]
    names = [f"{awkward[place % 5]}{place}" for place in range(len(columns))]
    formulas = model.formula(names, ["a", "b", "c"], None)
    scores = np.column_stack([evaluated(formulas[name], names, X[:, columns]) for name in "abc"])
    assert softmax(scores, axis=1) == pytest.approx(model.predict(X[:, columns]), abs=1e-9)
    table = model.table(names_for(columns), ["a", "b", "c"], None)
    raised = dict(table.filter(table["coefficient"] > 0).select("feature", "class").rows())
    assert {raised.get(f"g{column}") for column in range(6)} - {None} == {"b"}
    assert {raised.get(f"g{column}") for column in range(6, 12)} - {None} == {"c"}


@pytest.mark.parametrize("style", ["counts", "sparse counts", "loaded intensities", "loaded logs"])
def test_depth_alone_does_not_move_the_score(style):
    logs, y = study()
    X, kind = measured(logs, style)
    model, columns, _ = fit_signature(problem_of(X, y, kind), max_features=5)
    deeper = X + 3 if kind is Kind.LOG else X * 8
    assert model.predict(deeper[:, columns]) == pytest.approx(model.predict(X[:, columns]))
    table = model.table(names_for(columns), ["a", "b"], "b")
    assert table["role"].to_list() == ["marker"] * (len(columns) - 1) + ["normaliser"]
    assert table["coefficient"].sum() == pytest.approx(0)
    assert (
        table["coefficient"][0] > 0 > model.table(names_for(columns), "ab", "a")["coefficient"][0]
    )


def test_depth_that_goes_with_the_class_is_no_signal():
    logs, y = study(460, effect=0)
    X = np.random.default_rng(0).poisson(2 ** (logs - 5 + 1.5 * y[:, None])).astype(float)
    model, columns, _ = fit_signature(problem_of(X[:60], y[:60], Kind.COUNTS))
    assert auc_of(model, columns, X[60:], y[60:]) == pytest.approx(0.5, abs=0.12)


def test_gaps_take_the_printed_fill_and_censored_values_the_extremes():
    X, y = study()
    X[::7, :20] = np.nan
    model, columns, _ = fit_signature(problem_of(X, y))
    fills = model.table(names_for(columns), ["a", "b"], "b")["fill"].to_numpy()
    assert fills == pytest.approx(np.nanmedian(X[:, columns], axis=0), abs=0.01)
    rows = np.tile(fills, (6, 1))
    rows[1:, 0] = np.nan, -np.inf, -100, np.inf, 100
    filled, gap, low, very_low, high, very_high = model.predict(rows)[:, 1]
    assert very_low == low < gap == filled < high == very_high


def test_the_size_follows_the_signal():
    lone = fit_signature(problem_of(*study(markers=1, effect=7)))[1]
    spread = fit_signature(problem_of(*study(200, markers=40, effect=0.6)))[1]
    assert lone.tolist() == [0]
    assert len(spread) >= 15


@pytest.mark.parametrize("seed", range(3))
def test_a_strong_sparse_signal_is_not_padded_with_noise(seed):
    X, y = study(markers=3, effect=1.7, seed=seed)
    assert set(fit_signature(problem_of(X, y))[1]) == {0, 1, 2}


def test_a_marker_that_helps_only_beside_another_stays():
    X, y = study(400, markers=1, effect=4)
    X[:, 0] += 0.7 * (X[:, 1] - X[:, 1].mean())
    assert fit_signature(problem_of(X, y))[1].tolist() == [0, 1]


def test_a_feature_that_few_samples_have_is_no_marker_unless_they_are_a_class():
    X, y = study(400, markers=1, effect=0.3, width=20)
    X[:, 5] = (y == 1) & (np.arange(400) < 50)
    assert 5 not in fit_signature(problem_of(X, y, Kind.LOG))[1]
    y = np.arange(400) % 16
    X[:, 5] = y == 3
    assert fit_signature(problem_of(X, y, Kind.LOG))[1][0] == 5


def test_probabilities_are_calibrated_for_equal_classes():
    X, y = study(4300, effect=0.9)
    rows = np.flatnonzero((y[:300] == 0) | (np.arange(300) < 100))
    model, columns, _ = fit_signature(problem_of(X[rows], y[rows]))
    given = model.predict(X[300:, columns])[:, 1]
    for part in (given < 0.3, (given > 0.3) & (given < 0.7), given > 0.7):
        assert given[part].mean() == pytest.approx(y[300:][part].mean(), abs=0.08)


def test_noise_gives_no_confident_probabilities():
    X, y = study(280, effect=0)
    model, columns, _ = fit_signature(problem_of(X[:80], y[:80]))
    assert np.abs(model.predict(X[80:, columns]) - 0.5).mean() < 0.15


def test_a_signature_from_batches_holds_in_a_shifted_one():
    X, y = study(320, effect=2.5)
    batches = np.arange(320) // 40
    X[(batches == 0) & (y == 1), 20:30] += 3  # a difference that only one batch shows
    X += np.array([0, 0.5, -0.5, 4, 4, 4, 4, 4])[batches, None]
    model, columns, _ = fit_signature(problem_of(X[:120], y[:120], Kind.LOG, batches[:120]))
    given, names = model.predict(X[120:, columns]), names_for(columns)
    assert np.mean(given.argmax(axis=1) == y[120:]) > 0.9
    assert columns[0] < 6
    log_odds = evaluated(model.formula(names, ["a", "b"], "b"), names, X[120:, columns])
    assert expit(log_odds) == pytest.approx(given[:, 1], abs=1e-9)


def test_a_batch_that_goes_with_the_class_is_not_learned():
    X, y = study(500, effect=0)
    rng = np.random.default_rng(1)
    batches = np.where(rng.random(500) < 0.8, y, 1 - y)
    X += batches[:, None] * rng.normal(0, 1, 300)
    model, columns, _ = fit_signature(problem_of(X[:100], y[:100], Kind.LOG, batches[:100]))
    gap = np.diff([model.predict(X[100:][y[100:] == k][:, columns])[:, 1].mean() for k in (0, 1)])
    assert abs(gap) < 0.05


def test_markers_are_those_that_add_to_a_covariate():
    X, y = study(200, effect=1)
    age = np.random.default_rng(1).normal(1.5 * y, 1)
    X[:, 100:130] += age[:, None]
    plain = problem_of(X, y, Kind.LOG)
    obs, roles = plain.obs.with_columns(age=age), replace(plain.roles, covariates=("age",))
    assert 100 <= fit_signature(plain, 4)[1][0] < 130
    assert set(fit_signature(replace(plain, obs=obs, roles=roles), 4)[1][:3]) <= set(range(6))


def test_a_signature_for_another_scale_outlasts_a_shift_and_a_stretch():
    X, y = study(280, effect=2.5)
    problem = replace(problem_of(X[:80], y[:80], Kind.LOG), across_scales=True)
    model, columns, _ = fit_signature(problem)
    assert np.mean(model.predict(X[80:, columns] / 10 - 5).argmax(axis=1) == y[80:]) > 0.9


@pytest.mark.parametrize("kind", list(Kind))
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1.0], [2.0]], [0, 1]),
        (np.ones((12, 3)), np.arange(12) % 2),
        (np.arange(24.0).reshape(12, 2), [0] * 11 + [1]),
        (np.arange(36.0).reshape(12, 3), [0] * 6 + [1] * 5 + [2]),
        (np.c_[np.full(20, np.nan), np.zeros(20), np.arange(20) % 2 * 1e300], np.arange(20) % 2),
    ],
)
def test_degenerate_inputs_give_a_sound_model(X, y, kind):
    problem = problem_of(np.array(X), np.array(y), kind)
    model, columns, held_out = fit_signature(problem)
    assert model.is_sound(len(columns), problem.n_classes)
    assert model.predict(problem.X[:, columns]).sum(axis=1) == pytest.approx(1)
    assert np.isfinite(held_out).all()
    assert (len(held_out) > 0) == (problem.n_subjects >= 10)


@pytest.mark.parametrize("most", [0, 2.5, "3"])
def test_max_features_must_be_a_count(most):
    with pytest.raises(InputError, match="whole number"):
        fit_signature(problem_of(*study()), most)


def test_it_is_stored_whole_and_is_the_same_on_any_threads():
    logs, y = study()
    X, kind = measured(logs, "counts")
    (model, columns, _), (again, _, _) = (
        fit_signature(problem_of(X, y, kind), threads=threads) for threads in (1, 3)
    )
    arrays = {}
    loaded = decode(encode(again, arrays), arrays)
    assert np.array_equal(loaded.predict(X[:, columns]), model.predict(X[:, columns]))
    assert not loaded.is_sound(len(columns) + 1, 2)
    assert not loaded.is_sound(len(columns), 3)
    assert not replace(loaded, weights=loaded.weights * np.nan).is_sound(len(columns), 2)


def test_forward_selection_matches_refitting_every_candidate():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 4)) @ rng.normal(size=(4, 30)) + rng.normal(size=(400, 30))
    weights = rng.dirichlet(np.full(400, 5))
    X -= weights @ X
    targets = X @ rng.normal(size=(30, 2))
    Z = X / np.sqrt(weights @ X**2)

    def explained(columns):
        weighted = Z[:, columns].T * weights
        gram = weighted @ Z[:, columns] + RIDGE / 400 * np.eye(len(columns))
        return np.sum(weighted @ targets * np.linalg.solve(gram, weighted @ targets))

    chosen = []
    for _ in range(10):
        chosen.append(max(set(range(30)) - set(chosen), key=lambda new: explained([*chosen, new])))
    assert forward_selection(X, Targets(targets, weights), 10).tolist() == chosen
