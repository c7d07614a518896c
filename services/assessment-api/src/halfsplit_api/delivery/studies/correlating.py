"""The scores that a study's summary correlates: what people can do, and what they report."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from halfsplit_api.delivery.studies.schemas import ScoreCorrelation, StudyScore
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.instruments.questionnaire.results import QuestionnaireResult
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.studies import Association, ScoredRun


@cache
def _of_task(instrument: str, policy: str) -> StudyScore:
    return StudyScore(instrument=instrument, title=None, form=None, policy=policy, scale=None)


class Scores:
    """Scores on different scales, such as two forms for different ages, are never pooled."""

    def __init__(self) -> None:
        self.performances = defaultdict[tuple[StudyScore, str], dict[int, float]](dict)
        self.ratings = defaultdict[StudyScore, dict[int, float]](dict)

    def add_run(self, instrument: str, run: ScoredRun) -> None:
        """A task's, which is valid."""
        named = _of_task(instrument, run.policy)
        self.performances[named, run.scale].setdefault(run.person, run.estimate)

    def add(self, session: StoredSession, ended: SessionResult) -> None:
        if any(flag.severity == "invalid" for flag in ended.flags):
            return
        person, pinned = session.row["test_taker_id"].int, session.pinned
        named = StudyScore(
            instrument=session.row["instrument"],
            title=pinned.title,
            form=None if pinned.title else session.row["form"],
            policy=None,
            scale=None,
            informant=pinned.informant,
        )
        if session.kind == "questionnaire":
            for scale, value in _ratings(QuestionnaireResult.model_validate(ended.result)):
                self.ratings[named.model_copy(update={"scale": scale})].setdefault(person, value)
        elif ended.score:
            self.performances[named, ended.score.scale].setdefault(person, ended.score.value)

    def named(self, table: list[list[Association]]) -> list[ScoreCorrelation]:
        return [
            ScoreCorrelation(performance=performance, rating=rating, **dict(found))
            for (performance, _), row in zip(self.performances, table, strict=True)
            for rating, found in zip(self.ratings, row, strict=True)
        ]


def _ratings(result: QuestionnaireResult) -> Iterator[tuple[str | None, float]]:
    if result.t_score:
        yield None, result.t_score.value
    yield from ((scale.name, scale.value) for scale in result.scales if scale.value is not None)
