"""A questionnaire that a user made. Its content is a bank's: see `quiz.unkeyed`."""

from halfsplit_engine.contract.instruments.questionnaire.pages import ITEM_FIELDS, STEP_FIELDS

__all__ = ["ITEM_FIELDS", "STEP_FIELDS"]
