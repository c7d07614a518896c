"""The examiner's notes on a session."""

from halfsplit_reporting.blocks import table
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import ObservationFacts, Section
from halfsplit_reporting.wording import Wording


def place_of(note: ObservationFacts, say: Wording) -> str:
    return say(f"observed.at.{note.phase or 'none'}", number=note.item_number or 0)


def words_of(note: ObservationFacts, say: Wording) -> str:
    behaviour = say(f"observed.{note.behaviour}") if note.behaviour else ""
    return ": ".join(filter(None, [behaviour, " ".join(note.text.split())]))


def with_observations(context: Context, sections: list[Section]) -> list[Section]:
    """They follow what else may affect the result."""
    say, notes = context.say, context.request.session.observations
    if not notes:
        return sections
    rows = ([place_of(note, say), words_of(note, say)] for note in notes)
    listed = table(say("observed.table"), [say("observed.when"), say("observed.what")], rows)
    own = Section(id="observations", title=say("observed.title"), blocks=[listed])
    at = next((at for at, each in enumerate(sections, 1) if each.id == "validity"), 1)
    return [*sections[:at], own, *sections[at:]]
