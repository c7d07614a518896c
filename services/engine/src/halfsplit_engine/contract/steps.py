"""Items, steps and outcomes, as the test-taker's device sees them.

Each has a fixed part and one optional typed field for each instrument. An instrument adds its own
by naming them in ITEM_FIELDS, STEP_FIELDS and OUTCOME_FIELDS of its module in `instruments` here,
or of `schemas` in its own folder. These are plain optional fields because some client generators
mangle discriminated unions.
"""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, StrictBool, create_model, field_validator, model_validator

from halfsplit_engine.contract import instruments as shipped
from halfsplit_engine.contract.base import Milliseconds, Schema, absent_if_blank, optional
from halfsplit_engine.contract.errors import Refused

Body = TypeVar("Body")

Phase = Literal["instructions", "practice", "test"]
InputKind = Literal["touch", "mouse", "pen", "keyboard"]
SkipReason = Literal["unable", "disturbed"]
StopReason = Literal[
    "fatigue", "distress", "refusal", "not_understood", "out_of_time", "technical", "other"
]
Verdict = Literal["correct", "incorrect", "unanswered", "in_progress", "recorded"]


class _Item(Schema):
    id: str
    kind: str = Field(
        description="Names the field that holds the content. `instructions` and `practice_review` "
        "have none, and are answered with `proceed`."
    )
    phase: Phase

    def body(self, expected: type[Body]) -> Body:
        content = getattr(self, self.kind)
        if not isinstance(content, expected):
            raise TypeError(f"Item {self.id} holds no {expected.__name__}.")
        return content


class _Step(Schema):
    elapsed_ms: Milliseconds = Field(description="Since the item appeared, leaving out pauses.")
    input: InputKind | None = optional("How the answer was given.")
    choice: Annotated[int, Field(strict=True, ge=0, le=999)] | None = optional("An option, from 0.")
    proceed: StrictBool | None = optional("Leaves the instructions or the practice review.")
    skip: SkipReason | None = optional(
        "The examiner skips the item. `unable` is scored as not solved; `disturbed` is not scored."
    )
    stop: StopReason | None = optional("The examiner ends the session.")
    event: Literal["pause", "resume", "interruption"] | None = optional(
        "Leaves the item as it is. Send `interruption` after a reload."
    )
    unseen: StrictBool | None = optional(
        "With `interruption`: the item had not appeared yet, so it is not marked as interrupted. "
        "A pause or a stop says the same with an `elapsed_ms` of 0."
    )

    _blank_is_absent = field_validator("*", mode="before")(absent_if_blank)

    def actions(self) -> list[str]:
        given = (name for name, value in vars(self).items() if value is not None)
        return [name for name in given if name not in ("elapsed_ms", "input", "unseen")]

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if len(actions := self.actions()) != 1:
            found = ", ".join(actions) or "none"
            raise ValueError(f"a step holds exactly one answer or action; this one has {found}")
        if self.unseen and self.event is None and self.stop is None:
            raise ValueError("`unseen` goes with `event` or `stop`, not with an answer")
        return self

    def answer(self, field: str, expected: type[Body]) -> Body:
        """The answer in `field`. A step that holds anything else is refused."""
        value = getattr(self, field)
        if not isinstance(value, expected):
            raise Refused(
                "wrong_answer_kind", f"This item takes `{field}`, not `{self.actions()[0]}`."
            )
        return value


class _Outcome(Schema):
    verdict: Verdict = Field(
        description="`in_progress`: the item takes more steps. `recorded`: stored, with no "
        "judgement for the test-taker."
    )


_PLUG_INS = "halfsplit_engine.instruments"


def _instrument_schemas() -> Iterator[ModuleType]:
    for module in iter_modules(shipped.__path__):
        yield import_module(f"{shipped.__name__}.{module.name}")
    # An added instrument brings its schemas in its own folder.
    for folder in iter_modules(import_module(_PLUG_INS).__path__):
        if folder.ispkg and find_spec(path := f"{_PLUG_INS}.{folder.name}.schemas"):
            yield import_module(path)


def _with_instrument_fields(name: str, fixed: type[Schema], declared_in: str) -> type[Schema]:
    fields: dict[str, Any] = {
        field: (annotation | None, optional())
        for module in _instrument_schemas()
        for field, annotation in getattr(module, declared_in, {}).items()
    }
    return create_model(name, __base__=fixed, __module__=__name__, **fields)


if TYPE_CHECKING:
    Item = _Item
    Step = _Step
    Outcome = _Outcome
else:
    Item = _with_instrument_fields("Item", _Item, "ITEM_FIELDS")
    Step = _with_instrument_fields("Step", _Step, "STEP_FIELDS")
    Outcome = _with_instrument_fields("Outcome", _Outcome, "OUTCOME_FIELDS")


def make_item(item_id: str, phase: Phase, **content: Schema) -> Item:
    """An item whose kind is the one keyword given: `make_item(id, "test", tower=...)`."""
    [kind] = content
    return Item(id=item_id, kind=kind, phase=phase, **content)


def make_step(elapsed_ms: float, **action: Any) -> Step:
    return Step(elapsed_ms=elapsed_ms, **action)


def make_outcome(verdict: Verdict, **detail: Any) -> Outcome:
    return Outcome(verdict=verdict, **detail)
