"""`fsrank.load`."""

from pathlib import Path

from fsrank.api.auto import AutoClassifier
from fsrank.api.auto_numeric import AutoRegressor, AutoSurvival
from fsrank.api.inputs import warn_of
from fsrank.api.signature import Signature
from fsrank.data.options import SURVIVAL
from fsrank.models.model_file import load_model


def load(
    path: Path | str, *, signature: bool = False
) -> AutoClassifier | Signature | AutoRegressor | AutoSurvival:
    """Open a model file as a fitted estimator.

    Parameters
    ----------
    path : path
        A file written by `fsrank analyze`, or by an estimator's `save`.
    signature : bool
        Whether to take the file's signature, and not its ensemble.

    Returns
    -------
    AutoClassifier, Signature, AutoRegressor or AutoSurvival
        Its classes are text. It finds a frame's features by name, and takes an array's in the
        order of `features_`.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(30, 50, shift=3)
    >>> fsrank.Signature(random_state=0).fit(data).save("panel.fsrank")
    >>> fsrank.load("panel.fsrank").score(data, data.y)
    1.0
    """
    model = load_model(Path(path))
    warn_of(filter(None, [model.warning]))
    if model.numeric:
        estimator = AutoSurvival if model.numeric.kind == SURVIVAL else AutoRegressor
        return estimator.from_model(model, signature=signature)
    return (Signature if signature or model.ensemble is None else AutoClassifier).from_model(model)
