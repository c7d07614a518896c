"""The definitions that an assignment's attempts are scored under, and their questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import RowMapping

from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.quiz.questions import Question


def hash_of(session: StoredSession) -> str:
    return (session.adjusted.correction or session.scoring).definition_hash


@dataclass(frozen=True)
class Keyed:
    definitions: dict[str, Definition]  # those of the latest attempts first, and a new one's last
    questions: list[dict[str, JsonObject]]  # of each, by id

    @classmethod
    async def load(
        cls, context: Context, row: RowMapping, attempts: Sequence[StoredSession]
    ) -> Self:
        latest_first = sorted(attempts, key=lambda it: it.row["created_at"], reverse=True)
        definitions = {
            name: await instruments.load(context, await renewal.current_hash(context, name))
            for name in dict.fromkeys([*map(hash_of, latest_first), row["due"]])
        }
        every = (each.content["questions"] for each in definitions.values())
        return cls(definitions, [{it["id"]: it for it in each} for each in every])

    def find(self, question_id: str, text: str | None) -> tuple[Question, bool] | None:
        """With whether it has been dropped."""
        for definition, by_id in zip(self.definitions.values(), self.questions, strict=True):
            if (found := by_id.get(question_id)) and text in (None, found["text"]):
                return Question(**found), question_id in definition.content.get("dropped", ())
        return None

    def for_everyone(self) -> Iterator[tuple[str, str]]:
        """The ids and texts of a fixed exam's questions, and of any that were dropped."""
        for definition in self.definitions.values():
            content = definition.content
            dropped = set(content.get("dropped", ()))
            for question in content["questions"]:
                if content.get("is_paper") or question["id"] in dropped:
                    yield question["id"], question["text"]
