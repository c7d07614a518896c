"""A table of parameters alone, set beside the questions that a draft already has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.schemas import Matching
from halfsplit_api.catalogue.question_files.collecting import ImportedBank, cause_of
from halfsplit_api.catalogue.question_files.notices import Notice, notice
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.kit.cell_types import name_key


@dataclass
class Updates:
    matched: Matching
    questions: list[Question] = field(default_factory=list)
    skipped: list[Notice] = field(default_factory=list)


def updates_for(draft: Sequence[Question], file: ImportedBank) -> Updates:
    """By code if any matches. Numbered items are otherwise places in the draft."""
    named, updates = defaultdict(list), Updates("code")
    for question in draft:
        named[name_key(question.code or "")].append(question)
    items = [name_key(stand_in.code or "") for stand_in in file.questions]
    if items and named.keys().isdisjoint(items):
        named = defaultdict(list, {str(place): [it] for place, it in enumerate(draft, 1)})
        # A table that lacks a row, and numbers none, would shift every later question's.
        if not named.keys() >= set(items) or not (file.names_items or file.stand_ins == len(draft)):
            raise ApiError(
                422,
                "items_differ",
                f"The table has {file.stand_ins} items and the bank {len(draft)} questions, and no "
                "item is a question's code. Give each its code or number in a column `item`.",
            )
        updates.matched = "order"
    for item, stand_in, place in zip(items, file.questions, file.places, strict=True):
        if len(named[item]) != 1:
            updates.skipped.append(notice("no_such_item", place, "", stand_in.code or ""))
        elif (old := named[item][0]).parameters != stand_in.parameters:
            try:
                updates.questions.append(Question(**dict(old, parameters=stand_in.parameters)))
            except ValidationError as error:
                updates.skipped.append(notice("invalid_question", place, old.text, cause_of(error)))
    return updates
