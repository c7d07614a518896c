"""Who took which test, and when."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import ClassFacts, Fact, SessionFacts, TakerFacts
from halfsplit_reporting.wording import Wording


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        detail = "`time_zone` must be an IANA name, such as Europe/Rome."
        raise Refused("unknown_time_zone", detail) from error


def _version(context: Context) -> str | None:
    say, session = context.say, context.request.session
    if session.version is None:
        return None
    if (note := session.calibration) is None:
        return say("version.default", number=session.version)
    day = say.day(note.date)
    return say("version.calibrated", number=session.version, count=note.people, day=day)


def _revision(context: Context, zone: ZoneInfo) -> str | None:
    say, revision = context.say, context.request.revision
    if revision.latest == 1 or revision.made_at is None:
        return None
    return say(
        f"revision.{revision.reason}"
        + "_noted" * (revision.reason == "regraded" and bool(revision.note)),
        number=revision.number,
        day=say.day(revision.made_at.astimezone(zone).date()),
        author=revision.author or "",
        note=revision.note or "",
    )


def title_of(say: Wording, own: str | None, informant: Respondent | None = None) -> str:
    title = own or say("title")
    return say(f"informant.{informant}", title=title) if informant else title


def age_of(say: Wording, taker: TakerFacts) -> str | None:
    if taker.age_years is None:
        return None
    months = [] if taker.age_months is None else [say("months", count=taker.age_months)]
    return " ".join([say("years", count=taker.age_years), *months])


def _accommodations(say: Wording, session: SessionFacts) -> str:
    named = [say(f"accommodation.{each}") for each in session.accommodations]
    if session.extra_seconds:
        minutes = session.extra_seconds / 60
        named.append(
            say("accommodation.extra_time", minutes=say.number(minutes, int(minutes % 1 > 0)))
        )
    return say.listed(named + [say("accommodation.read_aloud")] * session.read_aloud)


def _in_class(say: Wording, group: ClassFacts) -> dict[str, str | None]:
    percent, reason = group.teachers_percent, group.teachers_reason
    return {
        "pupil": " · ".join(filter(None, [group.pupil, group.label])),
        "class": group.name,
        "teachers_mark": None if percent is None else f"{say.percent(percent / 100)} ({reason})",
    }


def facts(context: Context) -> list[Fact]:
    say, taker, session = context.say, context.request.taker, context.request.session
    zone = time_zone(context.request.time_zone)

    def years(count: int | None) -> str | None:
        return None if count is None else say("years", count=count)

    group = context.request.school_class
    form_key = f"form.{session.form}"
    form = say(form_key) if form_key in say else session.form
    values = {
        **(_in_class(say, group) if group else {}),
        "pupil" if taker.is_pupil and not group else "code": taker.code,
        "age": age_of(say, taker),
        "gender": taker.gender and say(f"gender.{taker.gender}"),
        "nationality": taker.nationality,
        "schooling": years(taker.years_of_schooling),
        "form": None if session.form == f"v{session.version}" else form,  # as a quiz's is
        "version": _version(context),
        "revision": _revision(context, zone),
        "started": say.moment(session.started_at, zone),
        "ended": say.moment(session.ended_at, zone) if session.ended_at else None,
        "status": say("status.partial" if context.partial else "status.completed"),
        "organisation": session.organisation,
        "examiner": session.examiner,
        "accommodations": _accommodations(say, session),
    }
    return [Fact(label=say(f"fact.{name}"), value=value) for name, value in values.items() if value]
