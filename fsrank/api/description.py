"""`fsrank.metafeatures`."""

from typing import Any

from fsrank.api.inputs import as_problem
from fsrank.metamodels.metafeatures.paper import paper_metafeatures


def metafeatures(X: Any, y: Any = None) -> dict[str, float]:
    """The 39 metafeatures of Aduviri et al., under their published names.

    A matrix of over 2,000 features is described by the 2,000 of largest variance. A missing value
    counts as its feature's median.

    Parameters
    ----------
    X, y
        As for `analyze`.

    Returns
    -------
    dict

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> len(fsrank.metafeatures(planted()))
    39
    """
    problem = as_problem(X, y)
    return paper_metafeatures(problem.X, problem.class_outcome.codes)
