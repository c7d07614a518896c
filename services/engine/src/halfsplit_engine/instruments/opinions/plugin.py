"""The UAS, SUS or TAM as a plug-in: a questionnaire whose items come from a key and a wording."""

import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import get_args

import numpy as np

from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.opinions import (
    AnswerRecord,
    GroupScores,
    OpinionContent,
    OpinionResult,
    ScoringKey,
    Statement,
    Subject,
    Submission,
    Wording,
)
from halfsplit_engine.contract.instruments.questionnaire.pages import ItemReply, PageReply
from halfsplit_engine.contract.instruments.quiz.answers import AnswerOption
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import make_item
from halfsplit_engine.instruments.opinions.scoring import item_score, scale_scores
from halfsplit_engine.instruments.opinions.simulated import POPULATIONS, Respondent
from halfsplit_engine.instruments.plugin import (
    Findings,
    Form,
    Instrument,
    Run,
    SimulatedTaker,
    read_options,
)
from halfsplit_engine.instruments.questionnaire.answers import Answers
from halfsplit_engine.instruments.questionnaire.items import FormItem
from halfsplit_engine.instruments.questionnaire.stages import InOrder, Page
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.stages import instructions


def _items(key: ScoringKey, wording: Wording) -> list[FormItem]:
    """A key and a wording as a questionnaire's items. An option's code is its answer, from 1."""
    return [
        FormItem(
            Question(
                id=item.topic,
                kind="rating",
                text=text,
                options=[
                    AnswerOption(text=label, value=answer)
                    for answer, label in enumerate(wording.labels, 1)
                ],
            )
        )
        for item, text in zip(key.items, wording.statements, strict=True)
    ]


class Statements(InOrder):
    """Each page goes out as a `Statement` and comes back as a `choice`, as apps expect of these."""

    def present(self) -> Shown | None:
        if not (page := self.next_page()):
            return None
        question = page[0].question
        statement = Statement(
            text=question.text,
            labels=[option.text for option in question.options],
            number=self.items.index(page[0]) + 1,
            total=len(self.items),
        )
        return Shown(item=make_item(question.id, "test", statement=statement))

    def page_of(self, entry: LoggedStep) -> Page:
        return [item for item in self.items if item.id == entry.shown.item.id]

    def reply_of(self, entry: LoggedStep) -> tuple[PageReply, list[str]]:
        choice, [item] = entry.step.answer("choice", int), self.page_of(entry)
        if choice >= (points := len(item.question.options)):
            raise Refused("no_such_choice", f"`choice` runs from 0 to {points - 1}.")
        return PageReply(replies=[ItemReply(id=item.id, choices=[choice])]), []


class OpinionRun(Run):
    has_tutorial = False  # there is no practice, and an introduction left out casts no doubt

    def __init__(self, content: OpinionContent, setup: Setup, introduced: bool) -> None:
        check_choice("policy", setup.policy, Opinion.policies)
        self._subject, self._language = read_options(Subject, setup), setup.language
        self._key, self._wording = content.key, content.wordings[setup.language]
        self._answers = Answers(items := _items(self._key, self._wording), "self")
        statements = Statements(items, self._answers)
        self.stages = [instructions(lambda: introduced and setup.tutorial), statements]

    def _records(self) -> Iterator[AnswerRecord]:
        key, given = self._key, self._answers.records(self._answers.items)
        for number, (item, record) in enumerate(zip(key.items, given, strict=True), 1):
            if record.status != "not_reached":
                answer = record.points
                yield AnswerRecord(
                    id=record.id,
                    number=number,
                    answer=answer,
                    score=None if answer is None else item_score(item, answer, key.points),
                    time_ms=record.elapsed_ms,
                )

    def findings(self) -> Findings:
        key, records = self._key, list(self._records())
        unscored = OpinionResult(
            subject=self._subject,
            language=self._language,
            wording=self._wording,
            key=key,
            records=records,
            scales=[],
        )
        answers = unscored.answers()
        result = unscored.model_copy(update={"scales": scale_scores(key, [answers])})
        skipped = sum(record.answer is None for record in records)
        flags = counted_flag("items_skipped", "caution", skipped, key.rules.skips_for_caution)
        [(commonest, count)] = Counter(answers).most_common(1)
        mixed = any(item.negative for item in key.items)
        alike = count >= key.rules.alike_for_caution * len(answers)
        if mixed and alike and commonest not in (None, (key.points + 1) / 2):
            flags.append(Flag(code="same_answer", severity="caution"))
        counts = Counts(correct=0, incorrect=0, unanswered=skipped)
        return Findings(counts, result, flags, _first_scale(result))


def _first_scale(result: OpinionResult) -> Measurement | None:
    first = result.scales[0]
    if first.score is None:
        return None
    return Measurement(
        measure="rating",
        scale=first.scale,
        value=first.score,
        standard_error=None,
        interval=None,
        limits=(0, 100),
    )


class OpinionForm(Form):
    def __init__(self, content: OpinionContent, introduced: bool) -> None:
        self._content, self._introduced = content, introduced

    def begin(self, setup: Setup) -> Run:
        return OpinionRun(self._content, setup, self._introduced)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> SimulatedTaker:
        return Respondent(self._content.key, population, rng)


class Opinion(Instrument):
    version = "1"
    family = "questionnaire"
    policies = ("fixed",)
    populations = tuple(POPULATIONS)
    record = AnswerRecord
    result = OpinionResult
    circumstances = ("subject", "wording")
    unexported = ("language", "key")

    def __init__(
        self,
        name: str,
        key: ScoringKey,
        pool: Callable[[ScoringKey, Sequence[Submission]], GroupScores],
        introduced: bool = False,
    ) -> None:
        self.name, self.key, self.pool, self._introduced = name, key, pool, introduced
        self.forms = (FormInfo(name="standard", item_count=len(key.items)),)

    def content(self, form: str) -> JsonObject:
        wordings = {language: self._own_wording(language) for language in get_args(Language)}
        return OpinionContent(key=self.key, wordings=wordings).model_dump(mode="json")

    def compile(self, definition: Definition) -> Form:
        content = OpinionContent.model_validate(definition.content)
        # A stored definition lacks the languages that came after it.
        lacking = (each for each in get_args(Language) if each not in content.wordings)
        wordings = content.wordings | {each: self._own_wording(each) for each in lacking}
        return OpinionForm(content.model_copy(update={"wordings": wordings}), self._introduced)

    def scored_content(self, definition: Definition) -> JsonObject:
        return {"key": definition.content["key"]}

    def _own_wording(self, language: Language) -> Wording:
        source = files(__package__).joinpath("wording", f"{language}.toml")
        texts = tomllib.loads(source.read_text(encoding="utf-8"))[self.name]
        statements = [texts[item.topic] for item in self.key.items]
        return Wording(name=None, statements=statements, labels=texts["labels"])
