"""A fixed exam's own definition, which holds only its questions."""

import secrets
from typing import Any

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.delivery.classes.assignment_schemas import NewAssignment
from halfsplit_engine.contract.instruments.quiz.design import PaperRequest

# What chooses among questions has no more to do.
_UNUSED = ("network", "knowledge", "blueprint", "max_exposure", "enemies", "unscored")


def _without_choice(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _UNUSED}


async def make(
    context: Context, version_hash: str, new: NewAssignment
) -> tuple[dict[str, Any], int]:
    """Its row for `definitions`, and its length."""
    definition = await instruments.load(context, await renewal.current_hash(context, version_hash))
    content, chosen = definition.content, new.question_ids
    if not chosen:
        length = new.max_length or content["settings"]["max_length"]
        request = PaperRequest(definition=definition, length=length, seed=secrets.randbits(64))
        chosen = (await context.engine.draw_paper(request)).question_ids
    left = {question["id"]: question for question in content["questions"]}
    questions = []
    for name in chosen:
        if name not in left:
            detail = f"question_ids: {name!r} is named twice, or is no question of this version."
            raise ApiError(422, "unknown_question", detail)
        questions.append(_without_choice(left.pop(name)))
    own = {"policy": "default", "min_length": 1, "max_length": len(chosen), "topic_shares": {}}
    settings = _without_choice(content["settings"]) | own
    paper = _without_choice(content) | {
        "settings": settings,
        "questions": questions,
        "is_paper": True,
    }
    made = definition.model_copy(update={"content": paper})
    return await in_bulk(instruments.sealed_row, context, made), len(chosen)
