"""The little of a cognitive task's latest result that a study's summary needs."""

from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.instruments.tasks import TaskOptions
from halfsplit_engine.contract.results import SessionResult


class TaskBrief(Schema):
    scoring: str
    policy: str
    scale: str | None
    estimate: float
    standard_error: float
    pleasantness: int | None
    faults: list[str]  # its invalid flags


def scoring_of(options: JsonObject) -> str:
    return TaskOptions.model_validate(options).scoring


def task_brief_of(session: StoredSession, ended: SessionResult) -> TaskBrief:
    setup = session.pinned.setup
    return TaskBrief(
        scoring=scoring_of(setup.options),
        policy=setup.policy,
        scale=ended.score.scale if ended.score else None,
        faults=[flag.code for flag in ended.flags if flag.severity == "invalid"],
        **{name: ended.result[name] for name in ("estimate", "standard_error", "pleasantness")},
    )
