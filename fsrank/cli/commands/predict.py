from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fsrank.cli.parameters import File, Json, Prevalence, with_input_options
from fsrank.cli.printing import print_json, print_notes, print_table, remark, say
from fsrank.data.options import CONTINUOUS, SURVIVAL, InputOptions, split_names
from fsrank.errors import InputError

if TYPE_CHECKING:
    from fsrank.models.prediction import Validation


_MEANINGS = {
    CONTINUOUS: "The prediction is of {}. In 95% of cases, the truth lies from low to high.",
    SURVIVAL: "The risk is a log hazard ratio, so a higher one means an earlier event. A survival "
    "column is the chance of no event until that time, in the units of {}.",
}


@with_input_options
def predict(
    model: Annotated[Path, typer.Argument(help="A model.fsrank, from `fsrank analyze`.")],
    file: File,
    options: InputOptions,
    signature: Annotated[
        bool, typer.Option("--signature", help="Apply the signature, not the ensemble.")
    ] = False,
    adapt: Annotated[
        bool,
        typer.Option(
            "--adapt", help="Align a whole cohort to the training data, without its labels."
        ),
    ] = False,
    prevalence: Prevalence = None,
    times: Annotated[
        str, typer.Option(help="For survival, the times to give probabilities at, as in 12,60.")
    ] = "",
    out: Annotated[Path | None, typer.Option(help="A CSV file for the predictions.")] = None,
    report: Annotated[Path | None, typer.Option(help="An HTML file for the validation.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace those files.")] = False,
    json: Json = False,
) -> None:
    """Apply a saved model to new samples; with labels, validate it on them."""
    import fsrank
    from fsrank.cli.loading import load, noting
    from fsrank.models.model_file import load_model
    from fsrank.report.spreadsheet import spreadsheet_safe

    if out and out.exists() and not force:
        raise InputError(f"{out} exists. Choose another --out, or add --force to replace it.")
    saved = load_model(model)
    data = load(file, options, saved.predictor(signature).features)
    print_notes(data.notes)
    with noting():
        result = fsrank.predict(
            saved,
            data,
            signature=signature,
            adapt=adapt,
            prevalence=prevalence,
            times=_numbers(times),
            report=report,
            force=force,
        )
    notes = [*data.notes, *result.notes]
    if out:
        spreadsheet_safe(result.predictions).write_csv(out)
        remark(f"Wrote {out}")
    if report:
        remark(f"Wrote {report}")
    if json:
        validation = result.validation and _as_json(result.validation)
        print_json(vars(result) | {"validation": validation, "notes": notes})
        return
    if not out:
        print_table(result.predictions)
    common = f"a prevalence of {prevalence:g}" if prevalence else "equally common classes"
    meaning = f"The positive class is {result.positive}. Probabilities are for {common}."
    if saved.numeric:
        meaning = _MEANINGS[saved.numeric.kind].format(saved.numeric.name)
    say(f"\n{meaning}")
    if result.validation:
        _print(result.validation)
    elif data.y is not None:
        say("\nNo validation: no labelled sample is new to the model.")


def _numbers(times: str) -> list[float]:
    try:
        return [float(time) for time in split_names(times)]
    except ValueError:
        raise InputError(f"--times takes numbers, as in 12,60, and not {times!r}.") from None


def _as_json(validation: Validation) -> dict[str, object]:
    shown = ("n_samples", "n_subjects", "recalls", "auc", "performance", "other_figures", "markers")
    figures = {name: getattr(validation, name) for name in shown}
    return figures | {"estimate": validation.estimate and asdict(validation.estimate)}


def _print(validation: Validation) -> None:
    estimate = validation.estimate
    say(
        f"\nValidation on {validation.n_samples} new samples from {validation.n_subjects} subjects",
        "bold",
    )
    if estimate is None:
        from fsrank.report.labels import METRICS

        assessment = validation.assessment
        for name, figure in (assessment.figures | assessment.other_figures).items():
            say(f"{METRICS[name]}: {figure:.3g}")
        if horizon := getattr(assessment.target, "horizon", None):
            say(f"Uno's concordance and the AUC are for the time {horizon:g}.")
        return
    say(f"Balanced accuracy {estimate}, where guessing gives {estimate.chance:.0%}.")
    say("Recall: " + ", ".join(f"{name} {each:.0%}" for name, each in validation.recalls.items()))
    figures = validation.assessment.figures
    if "auc" in figures:
        say(f"AUC: {figures['auc']}")
        for name, share in validation.assessment.at_cutoff.items():
            say(f"At the saved cutoff, {name}: {share:.0%}")
