"""Everybody's answers or moves, before any part of a mixture has weighed them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.knowledge import SharpPart
from halfsplit_engine.kst.diagram import Indices
from halfsplit_engine.kst.fitting.em import Trials
from halfsplit_engine.kst.structure import Booleans, Floats
from halfsplit_engine.kst.trials import Trial, hazard


@dataclass(frozen=True, eq=False)
class Sample:
    """One entry a `Trial`. A person tries an item once, and the attempt ends solved or failed."""

    people: int
    items: int
    person: Indices
    item: Indices
    success: Booleans
    position: Indices
    made: Indices
    needed: Indices

    @classmethod
    def of_answers(
        cls, people: int, items: int, person: Indices, item: Indices, correct: Booleans
    ) -> Self:
        made = np.zeros_like(item)
        return cls(people, items, person, item, correct, item, made, made + 1)

    @classmethod
    def of_scores(cls, scores: Floats) -> Self:
        """`scores[person, item]` is 1, 0, or NaN where the item was not given."""
        person, item = np.nonzero(~np.isnan(scores))
        return cls.of_answers(len(scores), scores.shape[1], person, item, scores[person, item] == 1)

    @classmethod
    def of_attempts(cls, items: int, people: Sequence[Iterable[Sequence[Trial]]]) -> Self:
        """An attempt that was broken off, neither solved nor failed, is left out."""
        rows = [
            (person, item, success, item if position is None else position, made, needed)
            for person, attempts in enumerate(people)
            for trials in attempts
            if trials and (not trials[-1].success or len(trials) == trials[-1].needed)
            for item, success, position, made, needed in trials
        ]
        person, item, success, *moves = np.array(rows, dtype=np.intp).reshape(-1, 6).T
        return cls(len(people), items, person, item, success.astype(bool), *moves)

    def _only(self, kept: Booleans) -> "Sample":
        """Whoever has a trial left is numbered afresh."""
        present, person = np.unique(self.person[kept], return_inverse=True)
        moves = self.position[kept], self.made[kept], self.needed[kept]
        return Sample(len(present), self.items, person, self.item[kept], self.success[kept], *moves)

    def of_people(self, people: Indices) -> "Sample":
        return self._only(np.isin(self.person, people))

    def of_items(self, items: Booleans) -> "Sample":
        return self._only(items[self.item])

    def _table(self, counted: Booleans) -> Floats:
        table = np.zeros((self.people, self.items))
        table[self.person[counted], self.item[counted]] = 1
        return table

    @cached_property
    def solved(self) -> Floats:
        """[person, item]: 1 or 0."""
        return self._table(self.success & (self.made + 1 == self.needed))

    @cached_property
    def failed(self) -> Floats:
        return self._table(~self.success)

    @cached_property
    def answers(self) -> Floats:
        """[item]: how many people tried it."""
        return np.asarray(self.solved.sum(axis=0) + self.failed.sum(axis=0))

    def seen_by(self, part: SharpPart) -> Trials:
        """Slips are those of first moves and then, if there are any, those of later moves."""
        most = int(self.needed.max(initial=1))
        lapse = np.zeros((most + 1, most))
        for needed, made in np.transpose(np.tril_indices(most + 1, -1)).tolist():
            lapse[needed, made] = hazard(part.lapse, made, needed, part.first_move_share)
        return Trials(
            self.person,
            item=self.position if part.kind == "replanning" else self.item,
            slip=self.item + self.items * (self.made > 0),
            guess=self.position,
            success=self.success,
            counts=np.ones(self.people),
            lapse=lapse[self.needed, self.made],
        )

    def attempts(self) -> list[dict[int, list[Trial]]]:
        """For each person, the trials of each item that they tried."""
        people: list[dict[int, list[Trial]]] = [{} for _ in range(self.people)]
        columns = self.person, self.item, self.success, self.position, self.made, self.needed
        for person, item, *rest in zip(*(each.tolist() for each in columns), strict=True):
            people[person].setdefault(item, []).append(Trial(item, *rest))
        return people
