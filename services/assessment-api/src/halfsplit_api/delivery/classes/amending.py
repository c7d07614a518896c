"""A quiz's definition with other keys. Whatever its pupils were shown stays as it was."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import ValidationError

from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.readiness import meaning_of
from halfsplit_api.catalogue.question_files.collecting import cause_of
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import read_accepted_number
from halfsplit_api.delivery.classes.result_schemas import KeyCorrection, RegradedQuestion
from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.items import ShownOption
from halfsplit_engine.contract.instruments.quiz.keys import whole_key
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Question

_KEY = ("options", "accepted", "numbers", "case_sensitive", "prompts", "gaps", "partial_credit")
_TOLD = ("feedback", "feedback_rich", "if_right", "if_wrong")


def _wording(question: Question) -> list[object]:
    options = sorted(ShownOption.of(option).model_dump_json() for option in question.options)
    prompts = [ShownOption.of(prompt) for prompt in question.prompts or ()]
    gaps = [([it.text for it in gap.options], bool(gap.numbers)) for gap in question.gaps or ()]
    shown = (getattr(question, name) for name in ("kind", "text", "picture", "rich", "passage"))
    return [*shown, options, prompts, gaps]


def rekeyed(asked: Question, keyed: Question) -> Question | None:
    """`asked` with the key of `keyed`. None if they are worded differently."""
    if _wording(asked) != _wording(keyed):
        return None
    if meaning_of(asked) == meaning_of(keyed):
        return asked
    changed = {name: getattr(keyed, name) for name in (*_KEY, *_TOLD)}
    # Steps of partial credit were fitted to the shares that the options earned.
    has_other_steps = asked.top_score != keyed.top_score
    return asked.model_copy(update=changed | ({"parameters": None} if has_other_steps else {}))


def corrected(question: Question, correction: KeyCorrection) -> Question:
    def refusal(cause: str) -> ApiError:
        return ApiError(422, "bad_correction", f"Question “{question.label}”: {cause}.")

    fields, picked = question.model_dump(), correction.correct_options
    if picked and (question.kind in WITH_PARTS or max(picked) >= len(question.options)):
        raise refusal("it has no such options to mark. Correct it in the bank, and regrade")
    for at, option in enumerate(fields["options"] if picked else ()):
        if option["correct"] != (at in picked):
            # Its feedback was written for the other verdict.
            option.update(correct=at in picked, credit=None, feedback=None, feedback_rich=None)
    if typed := [*correction.key, *correction.accept]:
        if not (question.accepted or question.numbers):
            raise refusal("its answer is not typed")
        name = "accepted" if question.accepted else "numbers"
        try:
            added = [
                {"text": it.strip()} if question.accepted else read_accepted_number(it).model_dump()
                for it in typed
            ]
        except (Skip, ValidationError):
            raise refusal("write a number, such as 3, 3 ± 0.5 or 2.5..3.5") from None
        kept = [] if correction.key else fields[name]
        fields[name] = kept + [it for at, it in enumerate(added) if it not in kept + added[:at]]
    try:
        return Question.model_validate(fields)
    except ValidationError as error:
        raise refusal(cause_of(error)) from None


@dataclass
class Amendment:
    keyed: Mapping[str, JsonObject]
    dropped: Mapping[str, bool] = field(default_factory=dict)
    # Of the version that `keyed` is the whole of.
    settings: JsonObject | None = None
    # What `apply` has come across, by the question's id and the kind of change.
    found: dict[tuple[str, str], RegradedQuestion] = field(default_factory=dict)
    changes_pass_mark: bool = False

    @classmethod
    def to_version(cls, content: JsonObject) -> Self:
        return cls({it["id"]: it for it in content["questions"]}, settings=content["settings"])

    def _drops(self, question: JsonObject) -> bool | None:
        """None leaves it as it is, and False takes it back in."""
        if self.settings is None or question.get("unscored"):
            return self.dropped.get(question["id"])
        keyed = self.keyed.get(question["id"])
        return True if keyed is None or keyed.get("unscored") else None

    def apply(self, definition: Definition, language: Language) -> Definition | None:
        """None if it changes nothing there."""
        content, questions, dropped = definition.content, [], []
        were_dropped = set(content.get("dropped", ()))

        def note(change: Any, before: Question, after: Question) -> None:
            keys = {"key_before": whole_key(before, language), "key": whole_key(after, language)}
            entry = RegradedQuestion(id=before.id, text=before.text, change=change, **keys)
            self.found.setdefault((before.id, change), entry)

        for question in content["questions"]:
            name, drops = question["id"], self._drops(question)
            was_dropped = name in were_dropped
            is_dropped = was_dropped if drops is None else drops
            if self.keyed.get(name, question) != question:
                before = Question(**question)
                if (after := rekeyed(before, Question(**self.keyed[name]))) != before:
                    note("key" if after else "reworded", before, after or before)
                    question = after.model_dump(mode="json") if after else question
            if is_dropped != was_dropped:
                asked = Question(**question)
                note("dropped" if is_dropped else "restored", asked, asked)
            questions.append(question)
            if is_dropped:
                dropped.append(name)
        left_out = set(dropped)
        if all(it["id"] in left_out or it.get("unscored") for it in questions):
            raise ApiError(422, "nothing_left", "That would drop every question.")
        pass_mark = (self.settings or content["settings"])["pass_mark"]
        self.changes_pass_mark |= pass_mark != content["settings"]["pass_mark"]
        amended = {name: value for name, value in content.items() if name != "dropped"}
        amended |= {
            "questions": questions,
            "settings": content["settings"] | {"pass_mark": pass_mark},
        }
        amended |= {"dropped": dropped} if dropped else {}
        return None if amended == content else definition.model_copy(update={"content": amended})
