"""Validity flags in words."""

from datetime import date

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.results import Flag
from halfsplit_reporting.blocks import notice, text
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Block, Section
from halfsplit_reporting.wording import Wording


def sentence_for(flag: Flag, say: Wording) -> str:
    key = f"flag.{flag.code}"
    if key not in say:
        # Leaving it out would make the result look sounder than it is.
        raise Refused("unknown_flag", f"This report has no text for the flag `{flag.code}`.")
    values = dict(flag.values)
    try:
        if "probability" in values:
            values["probability"] = say.chance(float(values["probability"]))
        if "reason" in values:
            values["reason"] = say(f"reason.{values['reason']}")
        if flag.code == "trained":
            first, last = (say.day(date.fromisoformat(str(values[it]))) for it in ("first", "last"))
            values["when"] = first if first == last else f"{first} – {last}"
        return say(key, **values)
    except (KeyError, ValueError, OverflowError) as error:
        detail = f"The flag `{flag.code}` has a missing or unusable value: {error}."
        raise Refused("invalid_flag", detail) from error


def _block(flag: Flag, say: Wording) -> Block:
    return notice(say, flag.code, flag.severity, sentence_for(flag, say))


def _comes_first(flag: Flag) -> bool:
    return flag.severity == "invalid" or flag.code in (
        "stopped",
        "withdrew",
        "running",
        "superseded",
    )


def opening_flags(context: Context) -> list[Block]:
    """What a reader must know before any finding."""
    return [_block(flag, context.say) for flag in context.flags if _comes_first(flag)]


def caution_reminder(context: Context) -> list[Block]:
    """For the summary, so that someone who reads no further knows that there are cautions."""
    count = sum(flag.severity == "caution" and not _comes_first(flag) for flag in context.flags)
    return [text(context.say("validity.reminder", count=count))] if count else []


def validity_section(context: Context) -> Section:
    say = context.say
    blocks = [_block(flag, say) for flag in context.flags if not _comes_first(flag)]
    if any(map(_comes_first, context.flags)):
        blocks.insert(0, text(say("validity.see_opening")))
    return Section(
        id="validity", title=say("validity.title"), blocks=blocks or [text(say("validity.none"))]
    )
