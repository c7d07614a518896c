"""The scores of many people, most of whom saw few of the items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.irt.items import Floats


@dataclass(frozen=True)
class Answers:
    """One entry an answer, grouped by person."""

    person: Indices
    item: Indices
    score: Indices
    people: int
    item_ids: Sequence[str]
    ordered: bool  # each person's entries are in the order asked

    @classmethod
    def from_table(
        cls, table: ArrayLike, item_ids: Sequence[str] | None = None, top_score: int = 1
    ) -> Self:
        """One row a person and one column an item: 1 right, 0 wrong, NaN not given."""
        cells = np.asarray(table, dtype=float)
        if cells.ndim != 2:
            raise Refused("bad_table", "The table needs a row a person and a column an item.")
        ids = item_ids or [str(number + 1) for number in range(cells.shape[1])]
        person, item = np.nonzero(~np.isnan(cells))
        scores = cells[person, item]
        if (odd := ~np.isin(scores, np.arange(top_score + 1))).any():
            at = odd.argmax()
            raise Refused(
                "bad_score",
                f"Person {person[at] + 1} has {scores[at]:g} for item {ids[item[at]]}, not a whole "
                f"score from 0 to {top_score}.",
            )
        return cls(person, item, scores.astype(np.intp), len(cells), ids, ordered=False)

    @classmethod
    def from_people(cls, people: Sequence[Mapping[str, int]]) -> Self:
        """For each person, item id to score, in the order asked."""
        ids = sorted({item for answers in people for item in answers})
        index = {item: number for number, item in enumerate(ids)}
        return cls(
            person=np.repeat(np.arange(len(people)), [len(answers) for answers in people]),
            item=np.array([index[item] for answers in people for item in answers], np.intp),
            score=np.array([score for answers in people for score in answers.values()], np.intp),
            people=len(people),
            item_ids=ids,
            ordered=True,
        )

    def per_person(self) -> Indices:
        return np.bincount(self.person, minlength=self.people)

    def per_item(self) -> Indices:
        return np.bincount(self.item, minlength=len(self.item_ids))

    def of_people(self, kept: Indices) -> Self:
        """`kept` must rise. People are numbered afresh."""
        entries = np.isin(self.person, kept)
        person = np.searchsorted(kept, self.person[entries])
        item, score = self.item[entries], self.score[entries]
        return type(self)(person, item, score, len(kept), self.item_ids, self.ordered)

    def of_items(self, kept: Indices) -> Self:
        """Items are numbered afresh, in the order of `kept`."""
        number = np.full(len(self.item_ids), -1)
        number[kept] = np.arange(len(kept))
        entries = number[self.item] >= 0
        item, ids = number[self.item[entries]], [self.item_ids[i] for i in kept]
        person, score = self.person[entries], self.score[entries]
        return type(self)(person, item, score, self.people, ids, self.ordered)

    def answered(self) -> Self:
        """Without the people and the items that have no answer."""
        people, items = np.flatnonzero(self.per_person()), np.flatnonzero(self.per_item())
        return self.of_people(people).of_items(items)

    def indicator(self, scores: int) -> "csr_array[np.float64]":
        """People by cells: 1 in column `item * scores + score` for each answer."""
        places = self.person, self.item * scores + self.score
        shape = self.people, scores * len(self.item_ids)
        return csr_array((np.ones(len(self.item)), places), shape=shape)

    def per_score(self, scores: int) -> Indices:
        """Items by scores: how often each came up."""
        cells = self.item * scores + self.score
        return np.bincount(cells, minlength=scores * len(self.item_ids)).reshape(-1, scores)

    def signs(self) -> Floats:
        """People by items: 1 right, -1 wrong, 0 not given."""
        signs = np.zeros((self.people, len(self.item_ids)))
        signs[self.person, self.item] = 2 * self.score - 1
        return signs
