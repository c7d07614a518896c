"""One question of a file as its reader fills it in, and the rules that all formats share."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from halfsplit_api.catalogue.banks import review
from halfsplit_api.catalogue.banks.formatting import Json, runs_of
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.question_files.markup import Rich, read_markup
from halfsplit_api.catalogue.question_files.notices import Skip, WarningCode
from halfsplit_api.catalogue.question_files.numbers import ends
from halfsplit_api.catalogue.question_files.words import meaning, truth_labels
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import (
    MAX_ACCEPTED,
    MAX_OPTIONS,
    MAX_PARTS,
    AcceptedNumber,
)

FindFile = Callable[[str], bytes | None]

FULL_CREDIT = 100
BLANK = "_____"

_ROUNDING = 1.01  # per cent
_GAP_IN_TEX = re.compile(r"\\[(\[](?:(?!\\[()\[\]]).)*?\[\[\d+\]\]", re.DOTALL)


def embedded(name: str, encoded: str) -> str:
    """The address of a picture whose bytes the document holds in base64."""
    return f"data:{name.rpartition('/')[2].replace(',', ' ')},{encoded}"


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return b""


@dataclass
class Answer:
    shown: Rich
    credit: float  # per cent
    feedback: Rich | None = None

    @property
    def is_right(self) -> bool:
        return self.credit >= FULL_CREDIT - _ROUNDING

    @property
    def share(self) -> float | None:
        return None if self.is_right or self.credit <= 0 else round(self.credit / FULL_CREDIT, 7)


@dataclass
class Entry:
    language: Language
    label: str
    find_file: FindFile
    read_media: Callable[[bytes, str], Raster]
    stimuli: dict[bytes, Rich | Skip] = field(default_factory=dict)  # files that were read already
    fields: dict[str, Any] = field(default_factory=dict)
    warnings: dict[WarningCode, str] = field(default_factory=dict)
    pictures: dict[str, Raster] = field(default_factory=dict)
    _gaps: int = 0

    def warn(self, code: WarningCode, value: str = "") -> None:
        self.warnings[code] = value

    def read(self, source: str, markup: str = "html") -> Rich:
        return read_markup(source, markup, self.language)

    def ask(self, stem: Rich) -> None:
        self.label = stem.text or self.label
        if not stem:
            raise Skip("no_text")
        self.fields.update(self.shown(stem))

    def feedback(self, source: str, markup: str = "html") -> Rich:
        """Feedback does not bear on the key, so what it cannot keep is only a warning."""
        try:
            return self.read(source, markup) if source else Rich("")
        except Skip:
            self.warn("feedback_lost")
            return Rich("")

    def explain(
        self, general: Rich, if_right: Rich | None = None, if_wrong: Rich | None = None
    ) -> None:
        self.fields.update(self._told(general))
        for name, own in (("if_right", if_right), ("if_wrong", if_wrong)):
            if told := self._told(own):
                self.fields[name] = {"text": told["feedback"], "rich": told["feedback_rich"]}

    def choice(self, answers: Sequence[Answer], several: bool, shuffle: bool | None = None) -> None:
        """With `several`, the right options' credits add up to the full mark."""
        kept = [answer for answer in answers if answer.shown]
        if len(kept) > MAX_OPTIONS:
            raise Skip("invalid_question", f"{len(kept)} options")
        if len(kept) < len(answers):
            self.warn("empty_option_dropped")
        if len(kept) < 2:
            raise Skip("too_few_options")
        credits = [answer.credit for answer in kept if answer.credit > 0]
        if not credits or len(credits) < sum(answer.credit > 0 for answer in answers):
            raise Skip("no_answer")
        if abs((sum(credits) if several else max(credits)) - FULL_CREDIT) > _ROUNDING:
            raise Skip("partial_credit")
        options = [{**self.shown(one.shown), **self._told(one.feedback)} for one in kept]
        for option, one in zip(options, kept, strict=True):
            option["correct"] = one.credit > 0 if several else one.is_right
            option.update({"credit": one.share} if one.share and not several else {})
        if review.option_that_refers_to_order(one.shown.text for one in kept) and not shuffle:
            shuffle = False
        kind = "multiple" if several else "single"
        self.fields.update(kind=kind, shuffle=shuffle is not False, options=options)

    def credit_each_pick(self, answers: Sequence[Answer]) -> None:
        """After `choice`. A wrong pick always costs, or ticking everything would be right."""
        kept = [answer for answer in answers if answer.shown]
        usual = FULL_CREDIT / sum(answer.credit > 0 for answer in kept)
        self.fields["partial_credit"] = True
        if not all(answer.credit for answer in kept):
            self.warn("wrong_picks_cost")
        for option, one in zip(self.fields["options"], kept, strict=True):
            if one.credit and abs(abs(one.credit) - usual) > _ROUNDING:
                option["credit"] = round(max(one.credit / FULL_CREDIT, -1), 7)

    def notice_true_false(self) -> None:
        """For formats in which such a question is a choice like any other."""
        options = self.fields["options"]
        is_pair = [meaning("truth", option["text"]) for option in options] == ["true", "false"]
        is_plain = sum(bool(it["correct"] or it.get("credit")) for it in options) == 1
        if is_pair and is_plain and self.fields["kind"] == "single":
            self.fields["kind"] = "true_false"

    def true_false(
        self, is_true: bool, on_true: Rich | None = None, on_false: Rich | None = None
    ) -> None:
        true, false = truth_labels(self.language)
        answers = [
            Answer(Rich(true), FULL_CREDIT * is_true, on_true),
            Answer(Rich(false), FULL_CREDIT * (not is_true), on_false),
        ]
        self.choice(answers, several=False)
        self.fields["kind"] = "true_false"

    def short_answer(self, answers: Sequence[Answer]) -> None:
        accepted = [
            {"text": one.shown.text, "credit": one.share, **self._told(one.feedback)}
            for one in self._rewarded(answers)
        ]
        self.fields.update(kind="short_answer", accepted=accepted)

    def numerical(self, answers: Sequence[tuple[Answer, AcceptedNumber | None]]) -> None:
        """None stands for any number. The first answer that matches decides the mark."""
        self._rewarded([answer for answer, _ in answers])
        numbers: list[dict[str, Any]] = []
        wrong: list[AcceptedNumber | None] = []
        for one, number in answers:
            if one.credit <= 0:
                wrong.append(number)
            elif number is None:
                raise Skip("wildcard_answer", "*")
            elif any(earlier is None or _overlap(earlier, number) for earlier in wrong):
                raise Skip("unsupported_scoring", "a wrong answer inside the accepted range")
            else:
                numbers.append(
                    {**number.model_dump(), "credit": one.share, **self._told(one.feedback)}
                )
        self.fields.update(kind="numerical", numbers=numbers)

    def matching(self, pairs: Sequence[tuple[Rich, Rich]], in_part: bool = True) -> None:
        """An answer with no prompt matches nothing."""
        texts = list(dict.fromkeys(self._in_words(answer) for _, answer in pairs if answer))
        if len(texts) > MAX_OPTIONS:
            raise Skip("invalid_question", f"{len(texts)} options")
        if any(prompt and not answer for prompt, answer in pairs):
            raise Skip("no_answer")
        prompts = [
            {**self.shown(prompt), "option": texts.index(answer.text)}
            for prompt, answer in pairs
            if prompt
        ]
        if len(texts) < 2 or not prompts:
            raise Skip("too_few_options")
        options = [{"text": text} for text in texts]
        self.fields.update(
            kind="matching", options=options, prompts=prompts, partial_credit=in_part
        )

    def ordering(self, steps: Sequence[Rich], in_part: bool = True) -> None:
        if len(options := [self.shown(step) for step in steps if step]) < 2:
            raise Skip("too_few_options")
        self.fields.update(kind="ordering", options=options, partial_credit=in_part)

    def gap(self, weight: float = 1) -> "Entry":
        """To be filled in as a question of its own, and then given to `gaps`."""
        self._gaps += 1
        if self._gaps > MAX_PARTS:
            raise Skip("invalid_question", f"over {MAX_PARTS} gaps")
        return replace(self, fields={"weight": weight})

    def gaps(self, gaps: Sequence["Entry"], in_part: bool = True) -> None:
        if _GAP_IN_TEX.search(self.label):
            raise Skip("unsupported_content", "a gap inside a formula")
        own = [dict(gap.fields) for gap in gaps]
        shuffles = [fields.pop("shuffle", True) for fields in own]
        for fields in own:
            del fields["kind"]
            for option in fields.get("options", ()):
                option["text"] = self._in_words(Rich(option["text"], option.pop("rich", None)))
        self.fields.update(kind="gaps", gaps=own, shuffle=all(shuffles), partial_credit=in_part)

    def _in_words(self, shown: Rich) -> str:
        """For an answer that is picked from a list."""
        if shown.media:
            raise Skip("unsupported_content", "a picture or recording in a list of answers")
        return shown.text

    def _rewarded(self, answers: Sequence[Answer]) -> list[Answer]:
        if len(answers) > 2 * MAX_ACCEPTED:
            raise Skip("invalid_question", "too many answers")
        rewarded = [answer for answer in answers if answer.credit > 0]
        if not rewarded:
            raise Skip("no_answer")
        if not any(answer.is_right for answer in rewarded):
            raise Skip("partial_credit")
        if any(answer.feedback for answer in answers if answer.credit <= 0):
            self.warn("feedback_lost")
        return rewarded

    def shown(self, rich: Rich) -> Json:
        if not rich.blocks:
            return {"text": rich.text}
        for run in runs_of(rich.blocks):
            held = run.get("picture") or run.get("audio")
            if held and held["id"] not in self.pictures:
                held["id"] = self._found(held["id"], "audio" if "audio" in run else "image").id
        return {"text": rich.text, "rich": rich.blocks}

    def _told(self, feedback: Rich | None) -> Json:
        if not feedback:
            return {}
        try:
            return {"feedback": feedback.text, "feedback_rich": self.shown(feedback).get("rich")}
        except Skip:
            self.warn("feedback_lost")
            return {"feedback": feedback.text, "feedback_rich": None}

    def _found(self, address: str, kind: str) -> Raster:
        if address.startswith("data:"):
            name, _, encoded = address.removeprefix("data:").partition(",")
            data: bytes | None = _from_base64(encoded)
        else:
            name, data = address.removeprefix("@@PLUGINFILE@@/"), self.find_file(address)
        if data is None:
            raise Skip("picture_missing", name)
        if not (found := self.read_media(data, name)).media_type.startswith(kind):
            raise Skip("picture_unusable", name)
        self.pictures[found.id] = found
        return found


def _overlap(one: AcceptedNumber, other: AcceptedNumber) -> bool:
    return ends(one)[0] <= ends(other)[1] and ends(other)[0] <= ends(one)[1]
