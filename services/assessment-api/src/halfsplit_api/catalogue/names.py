"""What instruments are called in the API. A published bank is one too."""

import re
from uuid import UUID

from halfsplit_engine.contract.instruments.quiz.bank import BankKind

_BANK = re.compile(r"(quiz|questionnaire)-([0-9a-f]{32})")


def instrument_name(bank_id: UUID, kind: BankKind = "quiz") -> str:
    return f"{kind}-{bank_id.hex}"


def bank_id_of(instrument: str) -> UUID:
    return UUID(instrument.partition("-")[2])


def is_bank(instrument: str) -> bool:
    return _BANK.fullmatch(instrument) is not None


def engine_instrument(instrument: str) -> str:
    """The engine has one name for all banks of a kind."""
    return found[1] if (found := _BANK.fullmatch(instrument)) else instrument


def built_in_form(instrument: str, form: str | None) -> str | None:
    """None for a bank, whose forms are only its versions."""
    return None if is_bank(instrument) else form
