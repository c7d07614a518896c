"""Checks on a questionnaire that is started through `POST /sessions`."""

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.wordings import service as wording
from halfsplit_api.sessions.schemas import SessionChoices


async def offer(context: Context, caller: Actor, choices: SessionChoices) -> Offer:
    """A mistyped subject is refused, as it would stay in the summaries as a group of its own."""
    about, form = choices.options.get("about"), choices.options.get("about_form")
    forms = {
        instrument.name: [each.name for each in instrument.forms]
        for instrument in await context.engine.instruments()
        if instrument.family != "questionnaire"
    }
    if (about, form) != (None, None) and about not in list(forms):
        raise ApiError(422, "bad_option", f"options.about: use one of {', '.join(forms)}.")
    if form is not None and form not in (known := forms[str(about)]):
        raise ApiError(422, "bad_option", f"options.about_form: use one of {', '.join(known)}.")
    if "about_title" in choices.options:
        raise ApiError(422, "bad_option", "options.about_title: only the server sets this.")
    return await wording.offer(context, caller, choices.instrument, choices.language or "en")
