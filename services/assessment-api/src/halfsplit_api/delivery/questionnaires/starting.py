"""Checks on a questionnaire that is started through `POST /sessions`."""

from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.questionnaires.schemas import QUESTIONNAIRES
from halfsplit_api.sessions.creation import StartRules
from halfsplit_api.sessions.schemas import SessionChoices


async def _with_known_subject(
    context: Context, taker: TestTaker | None, choices: SessionChoices
) -> SessionChoices:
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
    return choices


# Examiners answer the SUS and the TAM themselves.
START_RULES = {
    name: StartRules(_with_known_subject, needs_test_taker=name == "uas", may_be_rated=False)
    for name in QUESTIONNAIRES
}
