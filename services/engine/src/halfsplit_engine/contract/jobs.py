"""Long work in the engine's worker process: POST /jobs/{kind}.

Both bodies are runs of parts, each a line `name size` and then that many bytes. So the servers pass
large documents along without parsing them. The reply streams while the job runs, and closing it
ends the job. It holds `waiting` and `progress` parts, and then `refused`, or the results and `end`.

    kind          takes                                            gives
    train-hybrid  request                                          result
    calibrate     terms, definition..., and session... or file     outcome, review, definition
    simulate      crowd, definition...                             result
    monitor       terms, definition..., session...                 result

Definitions and all that a job gives are stored documents: see `formats`.
"""

from collections.abc import AsyncIterator
from datetime import date
from typing import Literal, NamedTuple

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.calibration import (
    CalibrationPhase,
    FitSummary,
    ItemChange,
    ParameterChange,
    Replay,
)
from halfsplit_engine.contract.definitions import CalibrationNote
from halfsplit_engine.contract.fit import FindingCode, FitFinding

JobKind = Literal["train-hybrid", "calibrate", "simulate", "monitor"]
Concern = Literal["not_converged", "worse_on_held_out", "not_checked", "items_miskeyed"]

MAX_JOB_BYTES = 256 * 2**20
MAX_REVIEWED_ITEMS = 2_000


class Part(NamedTuple):
    name: str
    data: bytes = b""

    @property
    def head(self) -> bytes:
        return f"{self.name} {len(self.data)}\n".encode()


def read_head(line: bytes | bytearray) -> tuple[str, int]:
    name, size = line.decode().split()
    return name, int(size)


async def read_parts(chunks: AsyncIterator[bytes]) -> AsyncIterator[Part]:
    unread = bytearray()
    async for chunk in chunks:
        unread += chunk
        while start := unread.find(b"\n") + 1:
            name, size = read_head(unread[:start])
            if len(unread) < start + size:
                break
            yield Part(name, bytes(memoryview(unread)[start : start + size]))
            del unread[: start + size]


class JobProgress(Schema):
    phase: CalibrationPhase
    done: Probability


class JobRefusal(Schema):
    code: str
    detail: str = Field(description="The cause and its place, in English.")


class Calibratable(Schema):
    instrument: str
    takes_files: bool


class CalibrationTerms(Schema):
    definition_hashes: list[str] = Field(description="Of the `definition` parts, current first.")
    model: str | None
    today: date


class CalibrationOutcome(Schema):
    definition_hash: str
    note: CalibrationNote
    can_be_published: bool
    concerns: list[Concern] = Field(description="Publishing needs `accept_concerns` if any.")


class ReviewedItem(ItemChange):
    findings: list[FitFinding]


class ItemFindings(Schema):
    code: FindingCode
    count: int
    unlisted: list[str] = Field(description="The first few ids that are not among `items`.")
    labels: dict[str, str] = Field(default={}, description="Of those that are questions, by id.")


class CalibrationReview(Schema):
    fit: FitSummary
    replay: Replay | None
    findings: list[FitFinding] = Field(description="Those about no one item.")
    item_findings: list[ItemFindings]
    population: list[ParameterChange]
    item_count: int
    items: list[ReviewedItem] = Field(
        description=f"Those that need a look first, and {MAX_REVIEWED_ITEMS:,} at most."
    )
