"""How much a bank may hold, and how much an organisation may keep."""

from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Integer, RowMapping, Select, func, select, union
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.tables import draft_questions, in_draft
from halfsplit_api.catalogue.instruments.tables import definitions, versions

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
    these = [draft_questions.c.id == question_id] if question_id else []
    [row] = await context.database.all(total.where(in_draft(bank_id), *these))
    return int(row["size"] or 0)


def _stored_bytes(organisation_id: UUID, *these: ColumnElement[bool]) -> Select[tuple[int]]:
    own = (versions.c.organisation_id == organisation_id, *these)
    hashes = union(
        *(select(each).where(*own) for each in versions.c["definition_hash", "authored_hash"])
    )
    size = func.coalesce(func.sum(func.length(definitions.c.definition)), 0).label("size")
    return select(size).where(definitions.c.hash.in_(hashes))


async def version_bytes(context: Context, bank: RowMapping, number: int) -> int:
    these = versions.c.bank_id == bank["id"], versions.c.number == number
    [row] = await context.database.all(_stored_bytes(bank["organisation_id"], *these))
    return int(row["size"])


async def check_version_quota(context: Context, organisation_id: UUID, more: int) -> None:
    of_banks = _stored_bytes(organisation_id, versions.c.bank_id.is_not(None))
    [row] = await context.database.all(of_banks)
    if row["size"] + more > (quota := context.settings.version_quota_mb) * MB:
        raise OverQuota("version", quota)


async def check_growth(context: Context, bank_id: UUID, more: int) -> None:
    """Before the write, which must not wait for this sum. Two at once may both pass."""
    if more > 0 and await draft_bytes(context, bank_id) + more > MAX_DRAFT_BYTES:
        raise TooLarge(MAX_DRAFT_BYTES)
