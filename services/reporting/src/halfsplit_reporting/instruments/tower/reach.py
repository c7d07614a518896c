"""How many moves ahead someone plans, in words."""

from collections import defaultdict
from itertools import takewhile
from statistics import fmean

from halfsplit_engine.contract.instruments.tower import TowerResult
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.wording import Wording

_MOSTLY, _SELDOM = 0.75, 0.35  # the expected share of a length's problems that is mastered


def reach_of(result: TowerResult, say: Wording) -> Brief:
    by_length = defaultdict(list)
    for problem in result.problems:
        by_length[problem.moves].append(result.mastery[problem.id])
    shares = {moves: fmean(chances) for moves, chances in sorted(by_length.items())}
    easy = list(takewhile(lambda moves: shares[moves] >= _MOSTLY, shares))
    hard = list(takewhile(lambda moves: shares[moves] <= _SELDOM, reversed(shares)))
    if len(easy) == len(shares):
        return Brief([say("plain.all", count=easy[-1])], [say("plain.well_all")])
    finding = [say("plain.up_to", count=easy[-1]) if easy else say("plain.none")]
    if easy:
        finding.append(say("plain.from", count=hard[-1]) if hard else say("plain.mixed"))
    return Brief(
        finding,
        went_well=[say("plain.well", count=easy[-1])] if easy else [],
        hard=[say("plain.hard", count=hard[-1]) if hard else say("plain.hard_sometimes")],
        practise=[say("plain.practise", count=easy[-1] + 1 if easy else 1)],
    )
