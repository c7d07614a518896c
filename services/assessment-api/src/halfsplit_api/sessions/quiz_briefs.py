"""The little of a quiz's latest result that a gradebook needs."""

from datetime import datetime

from halfsplit_api.sessions.schemas import Status
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.instruments.quiz.knowledge import KnowledgeSummary
from halfsplit_engine.contract.instruments.quiz.questions import Level
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.steps import StopReason


class QuizBrief(Schema):
    """Thousands are read at once, so it holds few objects."""

    status: Status
    started_at: datetime
    answered: int
    unreached: int | None
    right: int
    points: int
    points_possible: int
    estimate: float
    standard_error: float
    interval_low: float
    interval_high: float
    level: Level | None
    expected_score: float
    passed: bool | None
    pass_is_clear: bool | None
    topics: tuple[tuple[str, int, int, float], ...]  # those asked: as a `TopicResult`
    topics_to_study: tuple[str, ...]
    ending: str | None
    knowledge: KnowledgeSummary | None
    interval_coverage: float | None = None  # of `knowledge`
    pass_mark: float | None
    stopped_because: StopReason | None

    @property
    def has_mark(self) -> bool:
        return bool(self.answered or self.unreached)

    @property
    def time_ran_out(self) -> bool:
        return self.ending == "time" or self.stopped_because == "out_of_time"

    @property
    def is_cut_short(self) -> bool:
        return bool(self.time_ran_out or self.stopped_because) and self.unreached != 0

    @property
    def is_fragment(self) -> bool:
        """Cut short before half of an exam was answered, or with the rest not counted."""
        return self.is_cut_short and (self.unreached is None or self.unreached > self.answered)


def brief_of(session: StoredSession, ended: SessionResult) -> QuizBrief:
    result = QuizResult.of(ended)
    own = {
        "status": "completed" if ended.complete else "stopped",
        "started_at": session.row["created_at"],
        "stopped_because": ended.stopped_because,
        "topics": [
            (it.topic, it.asked, it.right, it.expected_right) for it in result.topics if it.asked
        ],
    }
    return QuizBrief.model_validate(dict(result) | own, extra="ignore")
