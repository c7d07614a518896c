"""What an instrument provides.

An `Instrument` writes definitions. A definition compiles to a `Form`, shared by all its sessions.
A form begins a `Run`: one person's `Stage`s, such as instructions, practice and test.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.calibration import (
    CalibrationPhase,
    CalibrationRequest,
    CalibrationResult,
)
from halfsplit_engine.contract.definitions import Definition, Family, FormInfo, Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Step

Options = TypeVar("Options", bound=Schema)

# Told the phase and the share of the whole job that is done. It may raise, to cancel the job.
OnProgress = Callable[[CalibrationPhase, float], None]
# An instrument that learns from data has one, as `calibrate` in a module `calibration` beside it.
Calibrator = Callable[[CalibrationRequest, OnProgress], CalibrationResult]


class Stage(ABC):
    """One phase of a run.

    A run is rebuilt from its log by `judge`, `skip` and `interrupt` alone. So `present` changes
    nothing, and the others take the item from the entry and never choose it again.
    """

    # For a last stage that no score rests on. The session is complete when it comes up, so
    # leaving it unanswered, or stopping there, costs nothing.
    optional: ClassVar[bool] = False
    # For items whose skipping would raise a mark.
    skip_needs_examiner: ClassVar[bool] = False

    @abstractmethod
    def present(self) -> Shown | None:
        """The item to show now, or None when this stage is over."""

    @abstractmethod
    def judge(self, entry: LoggedStep) -> Outcome:
        """Take an answer, or raise `Refused`."""

    def skip(self, entry: LoggedStep) -> None:
        raise Refused("cannot_skip", "This item cannot be skipped.")

    def interrupt(self, entry: LoggedStep) -> None:  # noqa: B027 - most stages need not know
        """The item was paused, reloaded, or open when the examiner stopped the session."""

    def interrupt_between_items(self, entry: LoggedStep) -> None:  # noqa: B027
        """The same, before the item had appeared. Nothing may be charged to it."""

    def show_again(self, entry: LoggedStep) -> Shown | None:
        """The item to show after a pause or a reload."""
        return entry.shown


@dataclass(frozen=True)
class Findings:
    counts: Counts
    result: Schema
    flags: list[Flag] = field(default_factory=list)
    score: Measurement | None = None
    speed: Measurement | None = None


class Run(ABC):
    stages: Sequence[Stage]
    has_tutorial: ClassVar[bool] = True  # so a result is flagged when it was left out
    # Set before `findings` when an ended log is rescored, though these rules might ask on.
    log_has_ended = False

    @abstractmethod
    def findings(self) -> Findings:
        """What the steps so far show. There may be none."""

    @property
    def alerts(self) -> int:
        """Answers so far that the examiner must hear of, though the session may never end."""
        return 0

    def size_in_bytes(self) -> int:
        """Memory that this run holds alone, which bounds the session cache."""
        return 64 * 1024


class SimulatedTaker(ABC):
    """A made-up person whose true ability is known."""

    @abstractmethod
    def respond(self, shown: Shown) -> Step:
        """An answer to one of the instrument's own items."""

    @abstractmethod
    def measure(self, findings: Findings) -> dict[str, float]:
        """Figures that compare the findings with the truth."""

    def measure_quickly(self, setup: Setup) -> dict[str, float] | None:
        """The same figures without a whole session, where that can be done."""
        return None


class Form(ABC):
    @abstractmethod
    def begin(self, setup: Setup) -> Run: ...

    @abstractmethod
    def simulate_taker(self, population: str, rng: np.random.Generator) -> SimulatedTaker: ...

    def size_in_bytes(self) -> int:
        """Roughly, with what it caches while in use. It bounds the form cache."""
        return 4 * 2**20


class Instrument(ABC):
    name: str
    version: ClassVar[str]
    family: ClassVar[Family]
    forms: Sequence[FormInfo]
    policies: Sequence[str]  # the first is the default
    populations: Sequence[str]
    record: type[Schema]  # one of the result's `records`; its fields are the export columns
    result: type[Schema] = Schema  # its fields are exported too, for valid sessions only
    circumstances: Sequence[str] = ()  # its fields that are no findings, so always exported
    breakdowns: Sequence[str] = ()  # its lists that are exported as tables of their own
    unexported: Sequence[str] = ()
    export_prefix: str | None = None  # of those columns, if not its name or its family's
    calibrates_from_files: ClassVar[bool] = True  # False if right and wrong alone do not fit it

    @property
    def simulated_forms(self) -> Sequence[str]:
        """The forms that `content` can write, which may be more than an examiner can start."""
        return [form.name for form in self.forms]

    @abstractmethod
    def content(self, form: str) -> JsonObject:
        """Everything that scoring depends on, so that later changes leave old sessions alone."""

    @abstractmethod
    def compile(self, definition: Definition) -> Form: ...

    def define(self, form: str) -> Definition:
        check_choice("form", form, self.simulated_forms)
        content = self.content(form)
        return Definition(instrument=self.name, version=self.version, form=form, content=content)

    def renewed(self, definition: Definition) -> Definition | None:
        """The same items and fitted parameters under today's rules, or None if it has them.

        After an upgrade, new sessions get this and ended ones are rescored under it.
        """
        return None

    def scored_content(self, definition: Definition) -> JsonObject:
        """The content without its wording, so that a new language or title keeps its norms."""
        return definition.content

    def summarise(self, measures: Mapping[str, NDArray[np.float64]]) -> dict[str, float]:
        """One row of `halfsplit simulate`, from each simulated person's measures."""
        return {f"mean_{name}": float(values.mean()) for name, values in measures.items()}


def read_options(schema: type[Options], setup: Setup) -> Options:
    try:
        return schema.model_validate(setup.options)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(["options", *map(str, first["loc"])])
        raise Refused("bad_option", f"{place}: {first['msg']}.") from error
