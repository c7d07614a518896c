"""A question, with its key.

Every text is plain, never HTML, and may have its formatting beside it.
Mathematics is TeX between \\( \\) or \\[ \\].
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from halfsplit_engine.contract.base import Schema, absent_if_blank, optional
from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_engine.contract.instruments.quiz.answers import (
    GAP,
    MAX_ACCEPTED,
    MAX_ID,
    MAX_OPTIONS,
    MAX_PARTS,
    AcceptedNumber,
    AcceptedText,
    AnswerOption,
    Feedback,
    Prompt,
    TextGap,
    has_key,
)
from halfsplit_engine.contract.instruments.quiz.rich import (
    MAX_TEXT,
    RICH,
    Formatted,
    QuestionPicture,
    Rich,
    runs_in,
)
from halfsplit_engine.contract.instruments.quiz.unkeyed import Asking, ItemKind

MAX_QUESTIONS = 50_000
MAX_TOPIC = 300
MAX_LINKS = 50
MAX_STEPS = 9

QuestionKind = Literal[
    "single", "multiple", "true_false", "short_answer", "numerical", "matching", "ordering", "gaps"
]
WITH_PARTS = ("matching", "ordering", "gaps")
_NEEDS = {
    "short_answer": ("accepted",),
    "numerical": ("numbers",),
    "matching": ("options", "prompts"),
    "gaps": ("gaps",),
}
_WITH_OPTIONS = ("rating", "choice", "checklist")
Level = Literal["low", "medium", "high"]
QuestionId = Annotated[str, Field(min_length=1, max_length=MAX_ID)]
Topic = Annotated[str, Field(min_length=1, max_length=MAX_TOPIC)]
# Lists of these are typed with commas or semicolons between them.
Code = Annotated[str, Field(min_length=1, max_length=MAX_ID, pattern=r"^[^,;]*$")]
Skill = Annotated[str, Field(min_length=1, max_length=MAX_TOPIC, pattern=r"^[^,;]*$")]
Logit = Annotated[float, Field(ge=-20, le=20)]


def rise(thresholds: Iterable[float]) -> bool:
    return all(lower < upper for lower, upper in pairwise(thresholds))


class QuestionParameters(Schema):
    """Calibrated values, on the logistic scale (D = 1). The bank's model follows them."""

    difficulty: Logit
    discrimination: float = Field(default=1, gt=0, le=10)
    guess: float = Field(default=0, ge=0, lt=0.6)
    slip: float = Field(default=0, ge=0, lt=0.4)
    thresholds: Annotated[list[Logit], Field(min_length=1, max_length=MAX_STEPS)] | None = optional(
        "Steps of partial credit, for `graded` and `gpcm`: on a `multiple` question, or a `single` "
        "one whose options have `credit`."
    )

    _blank_is_absent = field_validator("thresholds", mode="before")(absent_if_blank)


class Passage(Formatted):
    """What several questions are about."""

    id: str = Field(
        default="",
        max_length=MAX_ID,
        description="Questions with the same one share the passage, and a change reaches them all.",
    )


class Question(Schema):
    """A `single` question may mark several options correct: any one of them is right."""

    id: QuestionId = Field(description="Stays the same from one version of a bank to the next.")
    kind: Literal[QuestionKind, ItemKind] = Field(
        description="The first eight are a quiz's, and the rest a questionnaire's."
    )
    text: str = Field(max_length=MAX_TEXT)
    picture: QuestionPicture | None = optional()
    options: list[AnswerOption] = Field(
        default=[],
        max_length=MAX_OPTIONS,
        description="`true_false` has two, true first, in the bank's language. `ordering` has them "
        "in the right order. Those of `matching` are plain, and some may match nothing.",
    )
    shuffle: bool = Field(default=True, description="`true_false` is never shuffled.")
    accepted: list[AcceptedText] = Field(
        default=[], max_length=MAX_ACCEPTED, description="For `short_answer`."
    )
    case_sensitive: bool = False
    numbers: list[AcceptedNumber] = Field(
        default=[], max_length=MAX_ACCEPTED, description="For `numerical`."
    )
    topic: Topic | None = optional()
    level: Level | None = optional("Medium if left out.")
    feedback: Feedback | None = optional("Shown after any answer, in practice mode.")
    parameters: QuestionParameters | None = optional("Left out, the level sets the difficulty.")
    code: Code | None = optional("What other questions' `prerequisites` call it, in any case.")
    prerequisites: Annotated[list[Code], Field(max_length=MAX_LINKS)] | None = optional(
        "Whoever has mastered this question has mastered all of these."
    )
    skills: Annotated[list[Skill], Field(max_length=MAX_LINKS)] | None = optional(
        "Whoever has all of these skills has mastered it."
    )
    tags: Annotated[list[Skill], Field(max_length=MAX_LINKS)] | None = optional(
        "For the rules of a blueprint."
    )
    enemies: Annotated[list[Code], Field(max_length=MAX_LINKS)] | None = optional(
        "The codes of questions that are never in a session with this one."
    )
    unscored: bool | None = optional("A seed: asked now and then to collect answers.")
    asking: Asking | None = optional("Of a questionnaire's item.")
    rich: Rich | None = optional(RICH)
    feedback_rich: Rich | None = optional()
    if_right: Formatted | None = optional("Feedback on a right answer.")
    if_wrong: Formatted | None = optional("Feedback on any other.")
    passage: Passage | None = optional()
    prompts: Annotated[list[Prompt], Field(max_length=MAX_PARTS)] | None = optional(
        "For `matching`."
    )
    gaps: Annotated[list[TextGap], Field(max_length=MAX_PARTS)] | None = optional(
        "For `gaps`. The text marks their places as `[[1]]`, `[[2]]` and so on."
    )
    partial_credit: bool | None = optional(
        "Of a question with several picks or parts: it earns the share of them that is right."
    )

    _blank_is_absent = field_validator(
        "tags", "enemies", "unscored", "prompts", "gaps", "partial_credit", mode="before"
    )(absent_if_blank)

    @property
    def label(self) -> str:
        """Its code, or the start of its text."""
        return self.code or excerpt(self.text, 80)

    @property
    def top_score(self) -> int:
        """Of a `single` question, or a `rating`."""
        if self.kind == "rating":
            return len({option.value for option in self.options} - {None}) - 1
        return 1 + len(self.credits)

    @property
    def credits(self) -> list[float]:
        """Those between none and all that a `single` question's options earn, from the least."""
        return sorted({it.credit for it in self.options if it.credit and self.kind == "single"})

    @property
    def is_item(self) -> bool:
        """Of a questionnaire."""
        return self.kind in get_args(ItemKind)

    @property
    def variable(self) -> str:
        """An item's name in exports, as REDCap allows it."""
        plain = re.sub(r"[^a-z0-9]+", "_", (self.code or "").lower()).strip("_")
        return plain if plain[:1].isalpha() else f"q_{plain or self.id[:8]}"

    @property
    def option_codes(self) -> list[str]:
        values = [option.value for option in self.options]
        by_value = None not in values and len(set(values)) == len(values)
        return [
            option.code or (f"{option.value:g}" if by_value else str(place))
            for place, option in enumerate(self.options, 1)
        ]

    @property
    def categories(self) -> list[int | None]:
        """Of a rating's options: the rank of their points from 0, after any reversal."""
        values = {option.value for option in self.options if option.value is not None}
        ranked = sorted(values, reverse=bool(self.asking and self.asking.is_reversed))
        return [None if it.value is None else ranked.index(it.value) for it in self.options]

    @property
    def points_range(self) -> tuple[float, float] | None:
        """None for an item that cannot count towards a scale."""
        values = [option.value for option in self.options if option.value is not None]
        if self.kind == "checklist" and any(values):
            return sum(min(it, 0) for it in values), sum(max(it, 0) for it in values)
        if self.kind == "rating":
            return min(values), max(values)
        if self.asking and self.asking.low is not None and self.asking.high is not None:
            return self.asking.low, self.asking.high
        return None

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not self.text.strip() and not (self.picture or self.rich):
            raise ValueError("a question needs a text or a picture")
        if self.is_item:
            return self._checked_as_item()
        if self.asking or any(it.value or it.code or it.flagged for it in self.options):
            raise ValueError("only a questionnaire's items take `asking`, `value` or `flagged`")
        needed = _NEEDS.get(self.kind, ("options",))
        for field in ("options", "accepted", "numbers", "prompts", "gaps"):
            if bool(getattr(self, field)) != (field in needed):
                verb = "needs" if field in needed else "takes no"
                raise ValueError(f"a {self.kind} question {verb} `{field}`")
        if len(self.options) == 1:
            raise ValueError("a choice question needs two options or more")
        if self.kind in WITH_PARTS:
            self._check_parts()
        else:
            self._check_key()
        steps = len(self.parameters.thresholds or ()) if self.parameters else 0
        if steps and self.kind != "multiple" and not steps == self.top_score > 1:
            raise ValueError(
                f"{steps} thresholds need a multiple question, or a single one whose wrong options "
                f"have {steps - 1} different credits"
            )
        return self

    def _checked_as_item(self) -> Self:
        asking, kind = self.asking or Asking(), self.kind
        keyed = (it.correct or it.credit or it.feedback for it in self.options)
        of_quizzes = (self.accepted, self.numbers, self.feedback, self.level, self.unscored)
        of_their_structure = self.prerequisites, self.skills, self.prompts, self.gaps, self.passage
        steps = len(self.parameters.thresholds or [0]) if self.parameters else 0
        has_values = any(option.value is not None for option in self.options)
        has_bounds = any(it is not None for it in (asking.low, asking.high, asking.step))
        faults = {
            "an item takes no key, feedback, level or prerequisites": any(keyed)
            or any([*of_quizzes, *of_their_structure]),
            f"a {kind} needs two options or more": kind in _WITH_OPTIONS
            and len(self.options) < 2 - (kind == "checklist"),
            f"a {kind} takes no options": kind not in _WITH_OPTIONS and self.options,
            "a rating needs options with different `value`s": kind == "rating"
            and self.top_score < 1,
            "a choice takes no `value`s: make it a rating": kind == "choice" and has_values,
            "two options have one code": len(set(self.option_codes)) < len(self.options),
            "only a number or a slider takes `low`, `high` or `step`": has_bounds
            and kind not in ("number", "slider"),
            "a slider needs `low` and `high`": kind == "slider" and not self.points_range,
            "only a slider takes `labels`": kind != "slider" and asking.labels,
            f"its parameters are for a rating with {steps + 1} different `value`s": steps
            and (kind != "rating" or steps != self.top_score),
        }
        for cause, is_found in faults.items():
            if is_found:
                raise ValueError(cause)
        if (asking.scales or asking.is_reversed) and not self.points_range:
            raise ValueError("to be scored, it needs options with `value`s, or `low` and `high`")
        return self

    def _check_key(self) -> None:
        if self.kind == "true_false" and len(self.options) != 2:
            raise ValueError("a true_false question has exactly two options")
        for option in (it for it in self.options if it.credit):
            if self.kind == "multiple" and self.partial_credit:
                if (option.credit or 0) > 0 and not option.correct:
                    raise ValueError("a wrong option of a multiple question adds no `credit`")
            elif self.kind != "single" or option.correct or not 0 < (option.credit or 0) < 1:
                raise ValueError("`credit` is a share of the mark, for a single's wrong option")
        if not has_key(self.options, self.accepted, self.numbers):
            raise ValueError("no option is marked correct" if self.options else "none is all right")
        if self.kind == "true_false" and all(option.correct for option in self.options):
            raise ValueError("a true_false question has one correct option")

    def _check_parts(self) -> None:
        if any(it.correct or it.credit for it in self.options):
            raise ValueError(f"the options of a {self.kind} question are not marked correct")
        if self.prompts and any(it.option >= len(self.options) for it in self.prompts):
            raise ValueError("a prompt names an option that is not there")
        if self.prompts and any(it.picture or it.rich for it in self.options):
            raise ValueError("the options of a matching question are plain text")
        text = self.text or "".join(run.text for run in runs_in(self.rich))
        places = sorted(map(int, GAP.findall(text)))
        if self.gaps and places != list(range(1, len(self.gaps) + 1)):
            raise ValueError(f"the text needs each of [[1]] to [[{len(self.gaps)}]] once")


def feedback_on(on: Question | AnswerOption | AcceptedText | AcceptedNumber) -> Formatted | None:
    is_given = on.feedback or on.feedback_rich
    return Formatted(text=on.feedback or "", rich=on.feedback_rich) if is_given else None
