"""How much a bank may hold, and how much an organisation may keep."""

from typing import Any
from uuid import UUID

from sqlalchemy import Integer, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.tables import draft_questions

MB = 2**20
MAX_DRAFT_BYTES = 64 * MB
MAX_VERSION_BYTES = 80 * MB  # a full draft, with its settings and parameters
MAX_EXPORTED_PICTURE_BYTES = 100 * MB


class TooLarge(ApiError):
    def __init__(self, limit: int) -> None:
        detail = f"The questions' texts would be over {limit // MB} MB. Split the bank."
        super().__init__(422, "bank_too_large", detail)


class OverQuota(ApiError):
    def __init__(self, what: str, megabytes: int) -> None:
        detail = (
            f"The organisation's {what}s would be over {megabytes:,} MB. Whoever runs the server "
            f"can raise HALFSPLIT_{what.upper()}_QUOTA_MB."
        )
        super().__init__(409, f"{what}_quota", detail)


class _Bytes(FunctionElement[int]):
    """Of a text, in UTF-8."""

    type = Integer()
    inherit_cache = True


@compiles(_Bytes)
def _in_postgres(element: _Bytes, compiler: SQLCompiler, **options: Any) -> str:
    return f"octet_length({compiler.process(element.clauses, **options)})"


@compiles(_Bytes, "sqlite")
def _in_sqlite(element: _Bytes, compiler: SQLCompiler, **options: Any) -> str:
    return f"length(CAST({compiler.process(element.clauses, **options)} AS BLOB))"


async def draft_bytes(context: Context, bank_id: UUID, question_id: str | None = None) -> int:
    total = select(func.sum(_Bytes(draft_questions.c.question)).label("size"))
    these = {"bank_id": bank_id} | ({"id": question_id} if question_id else {})
    [row] = await context.database.all(total.select_from(draft_questions).filter_by(**these))
    return int(row["size"] or 0)


async def check_growth(context: Context, bank_id: UUID, more: int) -> None:
    """Before the write, which must not wait for this sum. Two at once may both pass."""
    if more > 0 and await draft_bytes(context, bank_id) + more > MAX_DRAFT_BYTES:
        raise TooLarge(MAX_DRAFT_BYTES)
