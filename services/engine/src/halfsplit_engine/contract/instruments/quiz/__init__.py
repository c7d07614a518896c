"""The quiz's contracts: its bank, its items and steps, its result, and the hybrid's training."""

from halfsplit_engine.contract.instruments.quiz.items import STEP_FIELDS, QuizItem, QuizOutcome

ITEM_FIELDS = {"quiz": QuizItem}
OUTCOME_FIELDS = {"quiz": QuizOutcome}

__all__ = ["ITEM_FIELDS", "OUTCOME_FIELDS", "STEP_FIELDS"]
