"""What instruments are called in the API. A published bank is one too."""

import re
from uuid import UUID

_QUIZ = re.compile(r"quiz-[0-9a-f]{32}")


def instrument_name(bank_id: UUID) -> str:
    return f"quiz-{bank_id.hex}"


def bank_id_of(instrument: str) -> UUID:
    return UUID(instrument.removeprefix("quiz-"))


def is_quiz(instrument: str) -> bool:
    return _QUIZ.fullmatch(instrument) is not None


def engine_instrument(instrument: str) -> str:
    """The engine has one name for all banks."""
    return "quiz" if is_quiz(instrument) else instrument
