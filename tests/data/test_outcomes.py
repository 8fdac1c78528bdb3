import numpy as np
import pytest

from fsrank.data.outcomes import Classes
from fsrank.errors import InputError


@pytest.mark.parametrize(
    ("control", "case"),
    [
        *[
            (name, "Infected")
            for name in ("NonInfected", "uninfected", "not infected", "noninfected")
        ],
        *[(name, "tumour") for name in ("Non-tumour", "Normal", "HC", "adjacent_tissue", "CTRL")],
        ("non_responder", "responder"),
        ("NR", "R"),
        ("ER-", "ER+"),
        ("inactive", "active"),
        ("asymptomatic", "symptomatic"),
        ("NoRelapse", "Relapse"),
        ("disease-free", "recurred"),
        ("control", "non-Hodgkin"),
        ("vehicle", "drug"),
        ("False", "True"),
        ("0", "1"),
    ],
)
def test_a_control_is_not_the_positive_class_even_if_it_is_the_smaller(control, case):
    assert Classes(np.array([0, 1, 1]), [control, case]).positive() == 1


def test_otherwise_the_smallest_class_is_or_the_one_named():
    classes = Classes(np.array([0, 0, 1]), ["ALL", "AML"])
    assert (classes.positive(), classes.positive("all")) == (1, 0)
    with pytest.raises(InputError, match="no class"):
        classes.positive("cancer")
