"""Times, broken rules and moves, problem by problem."""

from collections.abc import Sequence
from statistics import median
from typing import get_args

from halfsplit_engine.contract.instruments.tower import (
    MoveRecord,
    ProblemRecord,
    TowerResult,
    Violation,
)
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.instruments.tower.board import describe, thumbnail
from halfsplit_reporting.schemas import Block, Cell, Section
from halfsplit_reporting.wording import Wording


def _outcome(record: ProblemRecord, say: Wording) -> str:
    if record.skip_reason:
        return say(f"outcome.{record.skip_reason}")
    return say(f"outcome.{record.ending or 'open'}")


def _times(records: Sequence[ProblemRecord], say: Wording, shows_items: bool) -> list[Block]:
    columns = ("moves", "planning", "execution", "total", "violations")
    blocks = [
        table(
            say("problems.table"),
            [
                figures(say("order")),
                say("item"),
                say("answers.verdict"),
                *(figures(say(f"problems.{name}")) for name in columns),
            ],
            [
                [
                    say.number(order),
                    Cell(
                        text=str(record.number),
                        picture=thumbnail(record.id.split("|"), say) if shows_items else None,
                    ),
                    _outcome(record, say),
                    f"{record.moves_made}/{record.moves_allowed}",
                    say.seconds(record.planning_ms),
                    say.seconds(record.execution_ms),
                    say.seconds(record.total_ms) + ("*" if record.interrupted else ""),
                    say.number(sum(record.violations.values())),
                ]
                for order, record in enumerate(records, 1)
            ],
        )
    ]
    if any(record.interrupted for record in records):
        blocks.append(text(say("problems.interrupted"), style="small"))
    timed = [
        (record.planning_ms, record.execution_ms)
        for record in records
        if record.verdict != "unanswered"
        and not record.interrupted
        and record.planning_ms is not None
        and record.execution_ms is not None
    ]
    if timed:
        planning, execution = (say.seconds(median(times)) for times in zip(*timed, strict=True))
        blocks.append(text(say("problems.medians", planning=planning, execution=execution)))
    return blocks


def _violations(records: Sequence[ProblemRecord], say: Wording) -> Block:
    rows = []
    for kind in get_args(Violation):
        counts = {
            record.number: count for record in records if (count := record.violations.get(kind))
        }
        where = ", ".join(
            f"{number} (×{count})" if count > 1 else str(number) for number, count in counts.items()
        )
        rows.append([say(f"violation.{kind}"), say.number(sum(counts.values())), where or "–"])
    return table(
        say("violations.table"),
        [say("violations.kind"), figures(say("answers.number")), say("violations.where")],
        rows,
    )


def _sequence(moves: Sequence[MoveRecord], say: Wording) -> str:
    written, on_path = [], True
    for move in moves:
        pegs = "→".join(str(peg + 1) for peg in (move.from_peg, move.to_peg) if peg is not None)
        words = f"{say(f'bead.{move.bead}')}\N{NO-BREAK SPACE}{pegs}" if move.bead else pegs
        if move.violation:
            words += f" [{say(f'refused.{move.violation}')}]"
        elif on_path and not move.optimal:
            words += f" [{say('moves.left_path')}]"
            on_path = False
        written.append(words)
    return "; ".join(written) or say("moves.none")


def _moves(records: Sequence[ProblemRecord], say: Wording) -> Block:
    return table(
        say("moves.table"),
        [figures(say("order")), figures(say("item")), say("moves.sequence")],
        [
            [say.number(order), str(record.number), _sequence(record.moves, say)]
            for order, record in enumerate(records, 1)
        ],
    )


def problems_section(result: TowerResult, say: Wording, shows_items: bool) -> Section:
    """A solved problem's moves are its key."""
    records = result.records
    goal = [say("problems.goal"), describe(result.goal, say)] if shows_items else []
    blocks = [
        text(*goal, say("problems.times")),
        *_times(records, say, shows_items),
        _violations(records, say),
        *([_moves(records, say)] if shows_items else []),
    ]
    return Section(id="problems", title=say("problems.title"), blocks=blocks)
