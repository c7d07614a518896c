"""`halfsplit calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsplit_engine.cli.inputs import fit_in
from halfsplit_engine.cli.output import JsonFlag, print_table, refusals_as_errors

if TYPE_CHECKING:
    from halfsplit_engine.calibration.fit import Fit, FittedItem

_MODEL_HELP = (
    "blim or mixture; rasch, 2pl, 3pl, graded or gpcm; or a task: cpt, flanker, nback, plt, sopt "
    "or sternberg."
)
_FILE_HELP = (
    "CSV or XLSX. A row a person and a column an item, with `count` if rows are patterns; or the "
    "columns person, item and score. For a task: person, condition and correct, a row a trial."
)


def calibrate(
    model: Annotated[str, typer.Argument(help=_MODEL_HELP)],
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help=_FILE_HELP)],
    structure: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The structure, for blim and mixture."),
    ] = None,
    current: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="An earlier --json output, to shrink toward and keep the scale of.",
        ),
    ] = None,
    scoring: Annotated[
        str, typer.Option(help="`paper` for sopt's guess of 1/load, or `accuracy` for plt.")
    ] = "default",
    as_json: JsonFlag = False,
) -> None:
    """Fit a model to a file of answers."""
    from halfsplit_engine.calibration import models

    with refusals_as_errors():
        earlier = None if current is None else fit_in(current)
        fit = models.calibrate(model, file, structure=structure, current=earlier, scoring=scoring)
    if as_json:
        typer.echo(fit.model_dump_json(indent=2))
    else:
        _print(fit)
    for finding in fit.findings:
        typer.echo(f"{'Note' if finding.severity == 'note' else 'Warning'}: {finding}", err=True)


def _print(fit: "Fit") -> None:
    rows = [_row(item) for item in fit.items]
    columns = dict.fromkeys(sorted(rows, key=len)[-1], "")
    typer.echo(f"{fit.model}: {fit.people:,} people, {fit.answers:,} answers")
    print_table("", [columns | row for row in rows])
    if any(item.standard_errors for item in fit.items):
        typer.echo("Standard errors are in brackets.")
    figures = {"log-likelihood": fit.log_likelihood} | fit.population | fit.statistics
    for name, value in figures.items():
        typer.echo(f"{name.replace('_', ' ')}: {_number(value)}")


def _row(item: "FittedItem") -> dict[str, str]:
    row = {"item": item.id, "answers": str(item.answers)}
    parameters = item.model_dump(exclude={"id", "answers", "standard_errors"})
    errors = dict(item.standard_errors)
    if steps := parameters.pop("thresholds", None):
        del parameters["difficulty"]
        names = [f"threshold_{number + 1}" for number in range(len(steps))]
        parameters |= dict(zip(names, steps, strict=True))
        if isinstance(step_errors := errors["thresholds"], list):
            errors |= dict(zip(names, step_errors, strict=True))
    for name, value in parameters.items():
        row[name] = _number(value) + (f" ({_number(errors[name])})" if name in errors else "")
    return row


def _number(value: object) -> str:
    return "undetermined" if value is None else f"{value:.3f}"
