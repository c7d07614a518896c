"""Recalibrating a quiz's questions, on the scale that they already have."""

from typing import cast, get_args

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import (
    CalibrationRequest,
    CalibrationResult,
    FitStatistic,
    FitSummary,
    ParameterChange,
    Replay,
)
from halfsplit_engine.contract.errors import check_choice
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizContent
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.bank import item_bank
from halfsplit_engine.instruments.quiz.changes import item_changes
from halfsplit_engine.instruments.quiz.conversion import converted, stored
from halfsplit_engine.instruments.quiz.knowledge_calibration import calibrate_knowledge_quiz
from halfsplit_engine.instruments.quiz.past_answers import past_answers
from halfsplit_engine.instruments.quiz.replay import log_likelihood, replay
from halfsplit_engine.instruments.shared.recalibration import (
    hold_out,
    improvement_findings,
    reporting,
)
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.item_fit import (
    ItemCheck,
    check_items,
    fit_findings,
    item_findings,
    miskeyed,
)
from halfsplit_engine.irt.items import ItemBank
from halfsplit_engine.irt.parameters import POLYTOMOUS, Model
from halfsplit_engine.irt.shrinkage import UNCALIBRATED_DOUBT, Current, calibrated_doubt
from halfsplit_engine.marginal import OnShare, known

_PRIOR_SD_RANGE = (1.0, 4.0)  # a uniform class must not make the quiz sure of later pupils


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    if request.definition.content["settings"]["policy"] == "knowledge":
        return calibrate_knowledge_quiz(request, on_progress)
    return calibrate_items(request, on_progress)


def calibrate_items(
    request: CalibrationRequest, on_progress: OnProgress, sets_the_scale: bool = False
) -> CalibrationResult:
    """A sample that `sets_the_scale` has a mean of 0 and an SD of 1."""
    quiz = _Quiz(request, sets_the_scale)
    tops = {
        name: len(each["parameters"].get("thresholds") or [0]) for name, each in quiz.new.items()
    }
    answers, findings = past_answers(request, tops, on_progress)
    fit, checks, flagged = quiz.fit(answers, reporting(on_progress, "fitting", 0.1, 0.5))
    on_progress("checking", 0.5)
    content = quiz.content_after(fit)
    old, new = (_items_of(each, answers) for each in (quiz.old_content, content))
    changes = item_changes([quiz.new[name] for name in answers.item_ids], old, new, fit, checks)
    compared = quiz.compare(answers, request.seed, reporting(on_progress, "replaying", 0.6, 1))
    left_out = {*answers.item_ids, *(finding.item for finding in findings)}
    unanswered = [name for name in quiz.new if name not in left_out]
    return CalibrationResult(
        definition=request.recalibrated(quiz.to_publish(content, fit), answers.people, quiz.model),
        fit=FitSummary(
            model=quiz.model,
            people=answers.people,
            answers=len(answers.item),
            converged=fit.converged,
            log_likelihood=log_likelihood(new, content["prior_sd"], answers),
            old_log_likelihood=log_likelihood(old, quiz.prior_sd, answers),
            statistics=[FitStatistic(name="reliability", value=fit.statistics()["reliability"])],
        ),
        findings=[
            *fit_findings(fit),
            *improvement_findings(compared),
            *flagged,
            *findings,
            *(FitFinding(code="item_unanswered", severity="note", item=n) for n in unanswered),
        ],
        population=[
            ParameterChange(
                name="mean", old=0, new=fit.mean, standard_error=known(fit.errors.mean)
            ),
            ParameterChange(
                name="standard_deviation",
                old=quiz.prior_sd,
                new=fit.sd,
                standard_error=known(fit.errors.sd),
            ),
        ],
        items=changes,
        replay=compared,
    )


class _Quiz:
    """The current questions, each with the parameters that the model to be fitted has."""

    def __init__(self, request: CalibrationRequest, sets_the_scale: bool) -> None:
        content, self._sets_the_scale = request.definition.content, sets_the_scale
        self.prior_sd: float = content["prior_sd"]
        check_choice("model", model := request.model or content["model"], get_args(ItemModel))
        self.model = cast(ItemModel, model)
        self.rules = QuizRules.model_validate(content["rules"])
        self.new = {
            q["id"]: converted(q, content["model"], model, self.rules) for q in content["questions"]
        }
        self._calibrated = {q["id"] for q in content["questions"] if q.get("parameters")}
        note = request.definition.calibration
        self._doubt = calibrated_doubt(note.people if note else None)
        self.old_content = content
        if {model, content["model"]} & set(POLYTOMOUS):
            # Only models with the same scores can be compared.
            self.old_content = content | {"model": model, "questions": [*self.new.values()]}

    def fit(
        self, answers: Answers, on_share: OnShare
    ) -> tuple[ItemFit, list[ItemCheck], list[FitFinding]]:
        """Answers marked by a wrong key say nothing of their question, and bend the rest."""
        fit = self._fit(answers, lambda share: on_share(share / 2))
        checks = check_items(fit)
        findings = item_findings(fit, checks)
        sound = np.flatnonzero([not miskeyed(check) for check in checks])
        if 0 < len(sound) < len(checks):
            fit = self._fit(answers.of_items(sound), lambda share: on_share((1 + share) / 2))
            findings = [finding for finding in findings if finding.code == "item_miskeyed"]
            findings += item_findings(fit, check_items(fit))
        return fit, checks, findings

    def _fit(self, answers: Answers, on_share: OnShare) -> ItemFit:
        calibrated = np.array([name in self._calibrated for name in answers.item_ids])
        current = Current(
            bank=item_bank(self.model, [self.new[name] for name in answers.item_ids], self.rules),
            doubt=np.where(calibrated, self._doubt, UNCALIBRATED_DOUBT),
            anchors=calibrated if calibrated.any() else ~calibrated,
            ability_sd=self.prior_sd,
        )
        model: Model = "3pl" if self.model == "4pl" else self.model
        if self._sets_the_scale:
            tops = current.bank.top_score
            return ItemFit(answers, model, shrink=True, top_scores=tops, on_share=on_share)
        return ItemFit(answers, model, current, on_share=on_share)

    def content_after(self, fit: ItemFit) -> JsonObject:
        questions, values = dict(self.new), fit.values
        for at, name in enumerate(fit.answers.item_ids):
            fitted: JsonObject = {
                "difficulty": stored([values.difficulty[at]])[0],
                "discrimination": round(values.discrimination[at], 4),
                "guess": round(values.guess[at], 4),
            }
            if (top := fit.layout.top_score[at]) > 1:
                fitted["thresholds"] = stored(values.steps[at, :top])
            kept = {"slip": self.new[name]["parameters"].get("slip", 0.0)}
            questions[name] = self.new[name] | {"parameters": kept | fitted}
        # The prior's mean stays 0, so its spread must also reach a sample that lies to one side.
        lowest, highest = min(_PRIOR_SD_RANGE[0], self.prior_sd), _PRIOR_SD_RANGE[1]
        prior_sd = round(float(np.clip(np.hypot(fit.mean, fit.sd), lowest, highest)), 4)
        changed = {"model": self.model, "prior_sd": prior_sd, "questions": [*questions.values()]}
        return self.old_content | changed

    def to_publish(self, content: JsonObject, fit: ItemFit) -> JsonObject:
        """A question that was never fitted gets no parameters, so no report calls it calibrated."""
        fitted = {*self._calibrated, *fit.answers.item_ids}
        questions = [
            question if question["id"] in fitted else question | {"parameters": None}
            for question in content["questions"]
        ]
        checked = QuizContent.model_validate(content | {"questions": questions})
        return checked.model_dump(mode="json")

    def compare(self, answers: Answers, seed: int, on_share: OnShare) -> Replay | None:
        if (split := hold_out(answers.people, seed)) is None:
            return None
        seen, unseen = (answers.of_people(people).answered() for people in split)
        trial = self.content_after(self.fit(seen, lambda share: on_share(share / 2))[0])
        old = replay(self.old_content, unseen, seed)
        on_share(0.75)
        return Replay(
            people=unseen.people,
            length_unit="items",
            available_length=len(unseen.item) / unseen.people,
            agreement_measure="correlation",
            old=old,
            new=replay(trial, unseen, seed),
        )


def _items_of(content: JsonObject, answers: Answers) -> ItemBank:
    questions = {question["id"]: question for question in content["questions"]}
    rules = QuizRules.model_validate(content["rules"])
    return item_bank(content["model"], [questions[name] for name in answers.item_ids], rules)
