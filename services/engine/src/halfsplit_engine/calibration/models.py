"""`calibrate`: any model, from a file or a table."""

from os import PathLike
from pathlib import Path
from typing import Any, cast, get_args

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from halfsplit_engine.calibration.fit import Fit
from halfsplit_engine.calibration.items import fit_items
from halfsplit_engine.calibration.knowledge import fit_knowledge
from halfsplit_engine.calibration.mixture import fit_kinds_of_people
from halfsplit_engine.calibration.tasks import fit_task
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.files.answers import AnswerFile, read_answers
from halfsplit_engine.files.structures import read_structure
from halfsplit_engine.instruments.tasks.past_trials import TASKS
from halfsplit_engine.irt.parameters import Model
from halfsplit_engine.kit.archives import check_size

_OF_STRUCTURES = {"blim": fit_knowledge, "mixture": fit_kinds_of_people}
MODELS = (*_OF_STRUCTURES, *get_args(Model), *TASKS)

Source = str | PathLike[str] | bytes


def calibrate(
    model: str,
    answers: Source | ArrayLike,
    *,
    structure: Source | None = None,
    current: Fit | None = None,
    scoring: str = "default",
) -> Fit:
    """Fit `model` to `answers`: a CSV or XLSX file, a pandas DataFrame, or people by items.

    `structure` is the knowledge structure of `blim` or `mixture`. With `current`, any model but a
    task's shrinks toward that earlier fit and keeps its scale. `scoring` is a task's.
    """
    check_choice("model", model := model.lower(), MODELS)
    if (structure is None) == (model in _OF_STRUCTURES):
        raise Refused(
            "bad_option", "Each of blim and mixture, and no other model, needs a structure."
        )
    if current is not None and model in TASKS:
        raise Refused("bad_option", "A task takes no current fit.")
    if scoring != "default" and model not in TASKS:
        raise Refused("bad_option", "Only a task has another scoring.")
    data = _contents(answers)
    # The arrays are small, so further threads only wait for each other.
    with threadpool_limits(1):
        if model in TASKS:
            if data is None:
                raise Refused("bad_table", "A task needs a file or DataFrame with a row a trial.")
            return fit_task(model, data, scoring)
        file = (
            AnswerFile.from_table(cast(ArrayLike, answers)) if data is None else read_answers(data)
        )
        if structure is not None:
            name = str(structure) if isinstance(structure, str | PathLike) else ""
            named = read_structure(_contents(structure) or b"", name)
            fit: Fit = _OF_STRUCTURES[model](file, named, current)
        else:
            fit = fit_items(cast(Model, model), file, current)
    left_out = [FitFinding(code="item_unknown", item=name) for name in file.left_out]
    return fit.model_copy(update={"findings": [*fit.findings, *left_out]})


def _contents(source: Any) -> bytes | None:
    if isinstance(source, str | PathLike):
        check_size(Path(source).stat().st_size)
        return Path(source).read_bytes()
    if hasattr(source, "to_csv"):
        return str(source.to_csv(index=False)).encode()
    return source if isinstance(source, bytes) else None
