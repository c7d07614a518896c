"""A questionnaire as a plug-in: fixed statements, each answered by a degree of agreement."""

import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import get_args

import numpy as np

from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.questionnaire import (
    AnswerRecord,
    GroupScores,
    QuestionnaireContent,
    QuestionnaireResult,
    ScoringKey,
    Statement,
    Subject,
    Submission,
    Wording,
)
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, make_item
from halfsplit_engine.instruments.plugin import (
    Findings,
    Form,
    Instrument,
    Run,
    SimulatedTaker,
    Stage,
    read_options,
)
from halfsplit_engine.instruments.questionnaire.scoring import item_score, scale_scores
from halfsplit_engine.instruments.questionnaire.simulated import POPULATIONS, Respondent
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.stages import instructions


class Statements(Stage):
    def __init__(self, key: ScoringKey, wording: Wording) -> None:
        self.key, self.wording = key, wording
        self.records: list[AnswerRecord] = []

    def present(self) -> Shown | None:
        index, total = len(self.records), len(self.key.items)
        if index == total:
            return None
        text, labels = self.wording.statements[index], self.wording.labels
        statement = Statement(text=text, labels=labels, number=index + 1, total=total)
        return Shown(item=make_item(self.key.items[index].topic, "test", statement=statement))

    def judge(self, entry: LoggedStep) -> Outcome:
        choice = entry.step.answer("choice", int)
        if choice >= self.key.points:
            raise Refused("no_such_choice", f"`choice` runs from 0 to {self.key.points - 1}.")
        self._record(entry, choice + 1)
        return Outcome(verdict="recorded")

    def skip(self, entry: LoggedStep) -> None:
        self._record(entry, None)

    def _record(self, entry: LoggedStep, answer: int | None) -> None:
        item = self.key.items[len(self.records)]
        self.records.append(
            AnswerRecord(
                id=item.topic,
                number=len(self.records) + 1,
                answer=answer,
                score=None if answer is None else item_score(item, answer, self.key.points),
                time_ms=entry.step.elapsed_ms,
            )
        )


class QuestionnaireRun(Run):
    has_tutorial = False  # there is no practice, and an introduction left out casts no doubt

    def __init__(self, content: QuestionnaireContent, setup: Setup, introduced: bool) -> None:
        check_choice("policy", setup.policy, Questionnaire.policies)
        self._subject, self._language = read_options(Subject, setup), setup.language
        self._statements = Statements(content.key, content.wordings[setup.language])
        self.stages = [instructions(lambda: introduced and setup.tutorial), self._statements]

    def findings(self) -> Findings:
        key, records = self._statements.key, self._statements.records
        unscored = QuestionnaireResult(
            subject=self._subject,
            language=self._language,
            wording=self._statements.wording,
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


def _first_scale(result: QuestionnaireResult) -> Measurement | None:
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


class QuestionnaireForm(Form):
    def __init__(self, content: QuestionnaireContent, introduced: bool) -> None:
        self._content, self._introduced = content, introduced

    def begin(self, setup: Setup) -> Run:
        return QuestionnaireRun(self._content, setup, self._introduced)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> SimulatedTaker:
        return Respondent(self._content.key, population, rng)


class Questionnaire(Instrument):
    version = "1"
    family = "questionnaire"
    policies = ("fixed",)
    populations = tuple(POPULATIONS)
    record = AnswerRecord
    result = QuestionnaireResult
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
        return QuestionnaireContent(key=self.key, wordings=wordings).model_dump(mode="json")

    def compile(self, definition: Definition) -> Form:
        content = QuestionnaireContent.model_validate(definition.content)
        # A stored definition lacks the languages that came after it.
        lacking = (each for each in get_args(Language) if each not in content.wordings)
        wordings = content.wordings | {each: self._own_wording(each) for each in lacking}
        return QuestionnaireForm(
            content.model_copy(update={"wordings": wordings}), self._introduced
        )

    def scored_content(self, definition: Definition) -> JsonObject:
        return {"key": definition.content["key"]}

    def _own_wording(self, language: Language) -> Wording:
        source = files(__package__).joinpath("wording", f"{language}.toml")
        texts = tomllib.loads(source.read_text(encoding="utf-8"))[self.name]
        statements = [texts[item.topic] for item in self.key.items]
        return Wording(name=None, statements=statements, labels=texts["labels"])
