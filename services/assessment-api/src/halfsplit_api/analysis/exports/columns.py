"""The columns that every instrument's sessions have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, get_args

from halfsplit_api.access.test_takers.schemas import Gender
from halfsplit_api.analysis.exports.reading import Exported
from halfsplit_api.sessions.schemas import Status
from halfsplit_engine.contract.export_columns import Kind, Variable
from halfsplit_engine.contract.results import RevisionReason, Severity
from halfsplit_engine.contract.scores import Measure
from halfsplit_engine.contract.steps import StopReason

Read = Callable[[Exported], Any]


@dataclass(frozen=True)
class SessionColumn:
    variable: Variable
    read: Read


def column(
    name: str, kind: Kind, read: Read, description: str, values: Sequence[str] = ()
) -> SessionColumn:
    variable = Variable(name=name, kind=kind, description=description, values=[*values])
    return SessionColumn(variable, read)


def _at(path: str) -> Read:
    """An attribute's attribute, or None if any on the way is None."""
    names = path.split(".")

    def read(value: Any) -> Any:
        for name in names:
            value = value and getattr(value, name)
        return value

    return read


def _stored(name: str) -> Read:
    return lambda session: session.row[name]


def _text(read: Read) -> Read:
    def as_text(session: Exported) -> str | None:
        value = read(session)
        if isinstance(value, datetime):
            return value.isoformat(timespec="seconds")
        return None if value is None else str(value)

    return as_text


def _words(read: Read) -> Read:
    return lambda session: " ".join(read(session) or ()) or None


def _once_ended(read: Read) -> Read:
    return lambda session: None if session.running else read(session)


def _score(name: str, valid: bool = True, of: str = "score") -> Read:
    read = _at(f"outcome.{of}.{name}")
    return lambda session: read(session) if (session.validity == "valid") == valid else None


def _interval(end: int, of: str = "score") -> Read:
    interval = _score("interval", of=of)
    return lambda session: (span := interval(session)) and span[end]


def _flags(severity: Severity) -> SessionColumn:
    def read(session: Exported) -> list[str]:
        flags = session.outcome.flags if session.outcome else []
        found = [flag.code for flag in flags if flag.severity == severity]
        if severity == "invalid" and session.outcome is None:
            found.append("not_replayable" if session.running else "unreadable")
        if severity == "caution" and session.is_person_damaged:
            found.append("person_unreadable")
        return found

    about = f"The codes of the flags of severity `{severity}`, with spaces between."
    return column(f"flags_{severity}", "text", _words(read), about)


def _flag_values(session: Exported) -> list[dict[str, Any]] | None:
    flags = session.outcome.flags if session.outcome else []
    return [{"code": flag.code, **flag.values} for flag in flags if flag.values] or None


def _study(name: str, kind: Kind, about: str) -> SessionColumn:
    return column(name, kind, _stored(name), about)


def _count(name: str, about: str) -> SessionColumn:
    about = f"Test items or trials {about}, as in the report. Practice is never counted."
    return column(name, "integer", _at(f"outcome.counts.{name}"), about)


def _pinned(name: str, kind: Kind, path: str, about: str) -> SessionColumn:
    read = _at(f"stored.pinned.{path}")
    return column(name, kind, _text(read) if kind == "text" else read, about)


def _scoring(name: str, kind: Kind, path: str, about: str) -> SessionColumn:
    read = _at(f"scoring.{path}")
    return column(name, kind, _text(read) if kind == "text" else read, about)


def _release(name: str) -> Read:
    return lambda session: session.release and session.release[name]


def _time(name: str, about: str, read: Read | None = None) -> SessionColumn:
    return column(name, "text", _text(read or _stored(name)), f"{about} ISO 8601, in UTC.")


SESSION = column("session_id", "text", _text(_stored("id")), "Joins the tables.")
CODE = column(
    "code",
    "text",
    attrgetter("code"),
    "The test-taker's. Empty if an examiner answered, or it is damaged.",
)
ENROLMENT = [
    column("group", "text", attrgetter("group"), "The participant's group, from the roster."),
    _study("schedule", "integer", "The schedule of task order and form, from 1."),
]
PLACE = [
    _study("visit", "integer", "The visit's number, from 1."),
    _study("position", "integer", "The task's place in the visit, from 1."),
]
CONSENT = _study("consent_version", "text", "Of the text that the participant agreed to.")
POLICY = _pinned("policy", "text", "setup.policy", "How items were chosen, such as `fixed`.")
VALIDITY = column(
    "validity",
    "text",
    attrgetter("validity"),
    "Of the session. `partial`: running or stopped. `invalid`: completed, with an invalid flag. "
    "Only the estimates of a `valid` session are findings.",
    ("valid", "invalid", "partial"),
)
TEST = [
    column("instrument", "text", _stored("instrument"), "Its name in the API."),
    column("form", "text", _stored("form"), "The set of items."),
    POLICY,
    column(
        "status",
        "text",
        lambda session: "running" if session.running else session.row["status"],
        "Of the session, when the export read it.",
        get_args(Status),
    ),
    VALIDITY,
]
SCORE = [
    column(
        "score",
        "number",
        _score("value"),
        "Higher is better, except in `plt`: there it is how far choices follow the last feedback, "
        "and the fixed and adaptive forms have different scales. In your own questionnaires it "
        "only means more. Empty unless `valid`.",
    ),
    column(
        "standard_error",
        "number",
        _score("standard_error"),
        "Of `score`. None for the UAS, SUS and TAM.",
    ),
]
PERSON = [
    _pinned("age_years", "integer", "age_years", "When the session was created."),
    _pinned("age_months", "integer", "age_months", "On top of age_years, if recorded."),
    _pinned("years_of_schooling", "integer", "years_of_schooling", "When the session was created."),
    column("gender", "text", _at("personal.gender"), "As now recorded.", get_args(Gender)),
    column("nationality", "text", _at("personal.nationality"), "As now recorded."),
]
DETAILS = [
    *SCORE,
    column("interval_low", "number", _interval(0), "Of an interval of at least 95% for `score`."),
    column("interval_high", "number", _interval(1), "The high end of that interval."),
    column(
        "accommodations",
        "text",
        lambda session: " ".join(_at("stored.pinned.accommodations")(session) or ()),
        "`centred`, `larger` or both, if the test was shown that way.",
    ),
    column("measure", "text", _at("outcome.score.measure"), "The unit.", get_args(Measure)),
    column(
        "scale",
        "text",
        _at("outcome.score.scale"),
        "Scores of one instrument are on one scale only if this is equal.",
    ),
    column(
        "unusable_score",
        "number",
        _score("value", valid=False),
        "Where a partial or invalid session's estimate stood. It is no finding.",
    ),
    _count("correct", "answered correctly"),
    _count("incorrect", "answered incorrectly"),
    _count("unanswered", "skipped or left open"),
    column(
        "records",
        "integer",
        lambda session: len(session.outcome.result["records"]) if session.outcome else 0,
        "The session's rows in its instrument's table of trials.",
    ),
    *map(_flags, reversed(get_args(Severity))),
    column("flag_values", "json", _flag_values, "The figures behind the flags."),
    column(
        "stopped_because",
        "text",
        _at("outcome.stopped_because"),
        "Why the session was stopped early.",
        get_args(StopReason),
    ),
    *PERSON,
    _pinned("form_suits_age", "boolean", "form_suits_age", "The form is meant for this age."),
    _time("created_at", "When the session or its link was made."),
    _time("started_at", "When the first step came."),
    _time("ended_at", "When the test was completed or stopped.", _once_ended(_stored("ended_at"))),
    column("devices", "text", _words(_at("stored.state.devices")), "Phone, tablet or computer."),
    column("inputs", "text", _words(_at("outcome.inputs")), "Touch, mouse, pen or keyboard."),
    _pinned("language", "text", "setup.language", "In which the test was given."),
    _pinned("tutorial", "boolean", "setup.tutorial", "Instructions and practice were switched on."),
    _pinned("options", "json", "setup.options", "Those with which the session was created."),
    _pinned("title", "text", "title", "Of a quiz or questionnaire."),
    column("instrument_version", "text", _release("version"), "Of the instrument's rules."),
    column("engine_version", "integer", _release("format"), "Of the stored rules' format."),
    _scoring(
        "local_version", "integer", "version", "The organisation's, of a quiz or calibration."
    ),
    _scoring("definition_hash", "text", "definition_hash", "Of the items and parameters."),
    _scoring("revision", "integer", "revision", "Of the result. Above 1, it was rescored."),
    column(
        "revision_reason",
        "text",
        _at("scoring.reason"),
        "Why this revision was made.",
        get_args(RevisionReason),
    ),
    _scoring(
        "calibration_method",
        "text",
        "calibration.method",
        "The model fitted. Empty for default parameters, which are not clinically validated.",
    ),
    _scoring("calibration_people", "integer", "calibration.people", "On whom it was fitted."),
    _scoring("calibration_date", "text", "calibration.date", "When it was fitted."),
]
OF_TASKS = [
    column(
        "score_at_most",
        "number",
        _score("at_most", valid=False),
        "Of a task's run at chance: the upper end of a 95% interval, if the person was trying.",
    ),
    column(
        "speed",
        "number",
        _score("value", of="speed"),
        "A task's second score, in responses a second. Higher is faster. Compare it only where "
        "`devices` and `inputs` are equal. Empty unless `valid`.",
    ),
    column("speed_standard_error", "number", _score("standard_error", of="speed"), "Of `speed`."),
    column("speed_interval_low", "number", _interval(0, "speed"), "Of a 95% interval for `speed`."),
    column("speed_interval_high", "number", _interval(1, "speed"), "The high end of that."),
]
