import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import fsrank
from fsrank.errors import InputError
from fsrank.synthetic import continuous, survival

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def test_the_regressor_passes_scikit_learns_checks():
    check_estimator(fsrank.AutoRegressor(random_state=0, n_jobs=1), on_skip=None)


def test_survival_works_in_scikit_learns_tools():
    data = survival(90, 20, effect=2)
    pipeline = make_pipeline(StandardScaler(), fsrank.AutoSurvival(random_state=0))
    assert cross_val_score(pipeline, data.X, data.y, cv=3).mean() > 0.7
    search = GridSearchCV(fsrank.AutoSurvival(random_state=0), {"max_features": [1, 6]}, cv=2)
    assert len(search.fit(data.X, data.y).best_estimator_.features_) == 6


def test_units_and_threads_change_no_prediction():
    data = continuous(60, 30)
    one, two = (fsrank.AutoRegressor(random_state=0, n_jobs=n).fit(data) for n in (1, 2))
    assert np.array_equal(one.predict(data), two.predict(data))
    for signature in (False, True):
        model = fsrank.AutoRegressor(signature=signature, random_state=0)
        plain, tiny = (model.fit(data.X, y).score(data.X, y) for y in (data.y, 7 + data.y / 1e6))
        assert tiny == pytest.approx(plain, abs=0.1)


@pytest.mark.parametrize(
    ("estimator", "data"),
    [
        (fsrank.AutoClassifier(), continuous(30, 10)),
        (fsrank.AutoRegressor(), survival(30, 10)),
        (fsrank.AutoSurvival(), continuous(30, 10)),
    ],
)
def test_an_outcome_of_another_type_is_refused(estimator, data):
    with pytest.raises(InputError):
        estimator.fit(data)


@pytest.mark.parametrize("study", [continuous, survival])
def test_boruta_takes_either_outcome(study):
    data = study(100, 12, n_planted=2, effect=3)
    boruta = fsrank.Boruta(n_estimators=100, max_runs=20, random_state=0).fit(data.X, data.y)
    assert sorted(np.array(data.features)[boruta.support_]) == ["planted_0", "planted_1"]
