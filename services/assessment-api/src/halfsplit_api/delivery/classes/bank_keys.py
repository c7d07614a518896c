"""Keys that were corrected for one class go into the bank too, so that the next class gets them."""

from typing import Literal
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import drafts, publishing
from halfsplit_api.catalogue.banks import service as banks
from halfsplit_api.catalogue.banks.schemas import QuestionChange
from halfsplit_api.delivery.classes.amending import Amendment, rekeyed
from halfsplit_engine.contract.instruments.quiz.questions import Question

Outcome = Literal["published", "draft", "unchanged"]


async def mend(
    context: Context, caller: Staff, bank_id: UUID, amendment: Amendment, dry_run: bool
) -> Outcome:
    bank, is_changed = await banks.find_row(context, caller, bank_id), False
    for name, keyed in amendment.keyed.items():
        try:
            draft = await drafts.get(context, caller, bank_id, name)
            question = rekeyed(draft.question, Question(**keyed))
            if question is None or question == draft.question:
                continue
            if not dry_run:
                change = QuestionChange(revision=draft.revision, question=dict(question))
                await drafts.change(context, caller, bank_id, name, change)
            is_changed = True
        except (NotFound, banks.EditConflict):  # Its author has it in hand.
            continue
    if not is_changed:
        return "unchanged"
    if bank["changes"] != bank["published_changes"]:  # Its author's other edits are not ready.
        return "draft"
    if not dry_run:
        try:
            await publishing.publish(context, caller, bank_id)
        except ApiError:  # The bank's own page says why.
            return "draft"
    return "published"
