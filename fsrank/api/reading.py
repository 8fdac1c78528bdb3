"""`fsrank.read`."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions, split_names
from fsrank.errors import DataWarning
from fsrank.io.files import read_file
from fsrank.io.tables.cells import as_text


def read(
    path: str | os.PathLike[str],
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    *,
    subject: str | None = None,
    batch: str | None = None,
    classes: str | Iterable[object] | None = None,
    drop: str | Iterable[str] | None = None,
    kind: str | None = None,
    study: str | None = None,
    covariates: str | Iterable[str] | None = None,
    keep: str | Iterable[str] | None = None,
    annotation: str | os.PathLike[str] | None = None,
    layer: str | None = None,
    normalise: bool | None = None,
    no_normalise: bool = False,
    cls: str | None = None,
    time: str | None = None,
    event: str | None = None,
    outcome: str | None = None,
) -> Dataset:
    """Read a matrix and its labels from a file in any supported format.

    Nothing is imputed, and whatever describes the samples or the features is kept beside the
    matrix. An option that is not given comes from the file's sidecar, if it has one.

    Parameters
    ----------
    path : str or path
        The matrix, with samples in rows or in columns.
    label : str, optional
        The column, row or GEO key that holds the classes, or the number to predict.
    sheet : str or path, optional
        A sample sheet, joined by sample id, or a CLS file.
    subject : str, optional
        The column that says whose sample it is. "none" turns detection off.
    batch : str, optional
        The column that holds the batch or site. "none" turns detection off.
    classes : str or list, optional
        The classes that analyses of this dataset compare.
    drop : str or list, optional
        Rows or columns to leave out.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        The kind of data, which is otherwise detected.
    study : str, optional
        The study, which no recommendation for this dataset may learn from.
    covariates : str or list, optional
        Clinical columns that analyses allow for. They may be text, and may have gaps.
    keep : str or list, optional
        Columns such as `age` that are to be features, though they describe the samples.
    annotation : str or path, optional
        A table with the features' ids and their gene symbols, which go to `var["symbol"]`.
    layer : str, optional
        The layer of an AnnData, or the block of an export's columns, that holds the values.
    normalise : bool, optional
        False leaves the samples' depth or loading as it is.
    no_normalise : bool, optional
        True means the same as `normalise=False`.
    cls : {"gsea", "genepattern"}, optional
        Whose convention a CLS file follows, where the two differ.
    time, event : str, optional
        The columns of a survival outcome. Usual pairs, such as `OS.time` and `OS`, are found
        unasked. `event="status=Relapsed|Dead"` also says which values mean the event.
    outcome : {"classes", "continuous"}, optional
        What a label of numbers is, where its values leave that open.

    Returns
    -------
    Dataset
        Its `y` is None if the file has no evident labels, and its `notes` say what was decided.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import fsrank
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "study.csv")
    >>> _ = path.write_text("sample,class,TP53,MYC\\n007,ill,1.5,2.5\\n008,well,3.5,NA\\n")
    >>> data = fsrank.read(path)
    >>> data.samples, data.features, data.y.tolist()
    (['007', '008'], ['TP53', 'MYC'], ['ill', 'well'])
    >>> folder.cleanup()
    """
    options = InputOptions(
        label=as_text(label),
        sheet=None if sheet is None else Path(sheet).expanduser(),
        subject=as_text(subject),
        batch=as_text(batch),
        classes=_names(classes),
        drop=_names(drop),
        kind=kind,
        study=study,
        covariates=_names(covariates),
        keep=_names(keep),
        annotation=None if annotation is None else Path(annotation).expanduser(),
        layer=as_text(layer),
        normalise=False if no_normalise else normalise,
        cls=cls,
        time=as_text(time),
        event=as_text(event),
        outcome=outcome,
    )
    data = read_file(Path(path).expanduser(), options, need_labels=False)
    if data.source.candidates:
        warnings.warn(data.source.label_help, DataWarning, stacklevel=2)
    return data


def _names(given: str | Iterable[object] | None) -> tuple[str, ...]:
    items = [] if given is None else split_names(given) if isinstance(given, str) else given
    return tuple(name for item in items if (name := as_text(item)))
