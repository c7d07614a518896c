from typing import Annotated
from uuid import UUID

from fastapi import Path, Query

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.banks import drafts, importing, publishing, service
from halfsplit_api.catalogue.banks.schemas import (
    Bank,
    BankChange,
    BankPage,
    BankProblemPage,
    BankQuery,
    BankVersion,
    DraftPassage,
    DraftQuestion,
    DraftQuestionPage,
    NewBank,
    NewPlace,
    NewQuestion,
    NewStarterBank,
    QuestionChange,
    QuestionQuery,
    Revision,
    TopicCount,
)

router = make_router("banks")

QuestionId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")]


@router.post("/banks", status_code=201)
async def add_bank(context: AppContext, caller: Examiner, body: NewBank) -> Bank:
    return await service.add(context, caller, body)


@router.post("/starter-banks", status_code=201)
async def add_starter_bank(context: AppContext, caller: Examiner, body: NewStarterBank) -> Bank:
    """A published copy of the bank on the history of Ukraine."""
    return await importing.add_starter(context, caller, body.language)


@router.get("/banks")
async def list_banks(
    context: AppContext, caller: Examiner, query: Annotated[BankQuery, Query()]
) -> BankPage:
    """Last changed first."""
    return await service.list_page(context, caller, query)


@router.get("/banks/{bank_id}")
async def get_bank(context: AppContext, caller: Examiner, bank_id: UUID) -> Bank:
    return await service.get(context, caller, bank_id)


@router.patch("/banks/{bank_id}")
async def change_bank(
    context: AppContext, caller: Examiner, bank_id: UUID, body: BankChange
) -> Bank:
    """Pupils get a new title or settings once it is published. Refusal: `edit_conflict` (409)."""
    return await service.change(context, caller, bank_id, body)


@router.delete("/banks/{bank_id}", status_code=204)
async def delete_bank(context: AppContext, caller: Examiner, bank_id: UUID) -> None:
    """Refusal: `bank_published` (409). Archive such a bank."""
    await service.delete(context, caller, bank_id)


@router.get("/banks/{bank_id}/topics")
async def list_topics(context: AppContext, caller: Examiner, bank_id: UUID) -> list[TopicCount]:
    return await drafts.topics(context, caller, bank_id)


@router.get("/banks/{bank_id}/passages")
async def list_passages(context: AppContext, caller: Examiner, bank_id: UUID) -> list[DraftPassage]:
    """The draft's latest 200."""
    return await drafts.passages(context, caller, bank_id)


@router.get("/banks/{bank_id}/questions")
async def list_questions(
    context: AppContext, caller: Examiner, bank_id: UUID, query: Annotated[QuestionQuery, Query()]
) -> DraftQuestionPage:
    """Of the draft, in its order."""
    return await drafts.list_page(context, caller, bank_id, query)


@router.post("/banks/{bank_id}/questions", status_code=201)
async def add_question(
    context: AppContext, caller: Examiner, bank_id: UUID, body: NewQuestion
) -> DraftQuestion:
    """Refusals (422): `unknown_picture`, `too_many_questions`, `bank_too_large`,
    `invalid_question`, `bad_logic` and `wrong_bank_kind`. Also `passage_conflict` (409).
    """
    return await drafts.add(context, caller, bank_id, body)


@router.get("/banks/{bank_id}/questions/{question_id}")
async def get_question(
    context: AppContext, caller: Examiner, bank_id: UUID, question_id: QuestionId
) -> DraftQuestion:
    return await drafts.get(context, caller, bank_id, question_id)


@router.put("/banks/{bank_id}/questions/{question_id}")
async def change_question(
    context: AppContext,
    caller: Examiner,
    bank_id: UUID,
    question_id: QuestionId,
    body: QuestionChange,
) -> DraftQuestion:
    """Refusals (409): `edit_conflict` and `passage_conflict`."""
    return await drafts.change(context, caller, bank_id, question_id, body)


@router.put("/banks/{bank_id}/questions/{question_id}/place", status_code=204)
async def move_question(
    context: AppContext, caller: Examiner, bank_id: UUID, question_id: QuestionId, body: NewPlace
) -> None:
    """A questionnaire asks its items in the draft's order."""
    await drafts.move(context, caller, bank_id, question_id, body.before)


@router.delete("/banks/{bank_id}/questions/{question_id}", status_code=204)
async def delete_question(
    context: AppContext,
    caller: Examiner,
    bank_id: UUID,
    question_id: QuestionId,
    revision: Annotated[Revision, Query()],
) -> None:
    """Refusal: `edit_conflict` (409)."""
    await drafts.delete(context, caller, bank_id, question_id, revision)


@router.get("/banks/{bank_id}/problems")
async def list_bank_problems(
    context: AppContext, caller: Examiner, bank_id: UUID, paging: Annotated[Paging, Query()]
) -> BankProblemPage:
    return await publishing.problems(context, caller, bank_id, paging)


@router.post("/banks/{bank_id}/versions", status_code=201)
async def publish_bank(context: AppContext, caller: Examiner, bank_id: UUID) -> BankVersion:
    """An unchanged draft gives the latest version again.

    Refusals (409): `bank_has_problems`, `version_quota`, and `edit_conflict` if it was edited
    meanwhile.
    """
    return await publishing.publish(context, caller, bank_id)


@router.get("/banks/{bank_id}/versions")
async def list_versions(context: AppContext, caller: Examiner, bank_id: UUID) -> list[BankVersion]:
    """Newest first."""
    return await publishing.versions(context, caller, bank_id)
