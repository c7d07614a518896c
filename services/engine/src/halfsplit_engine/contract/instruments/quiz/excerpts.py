"""A quiz's result without the bulk of its texts, of which a report shows only the beginnings."""

from itertools import accumulate

from halfsplit_engine.contract.base import JsonObject

_KEPT = 600  # characters of a question, and of its answer


def abridged(result: JsonObject) -> JsonObject:
    records = [
        {**record, "text": _beginning(record["text"]), "answer": _first_parts(record["answer"])}
        for record in result["records"]
    ]
    return {**result, "records": records}


def _beginning(text: str) -> str:
    return text if len(text) <= _KEPT else text[:_KEPT] + "…"


def _first_parts(answer: list[str]) -> list[str]:
    starts = accumulate(map(len, answer), initial=0)
    return [_beginning(part) for part, start in zip(answer, starts, strict=False) if start <= _KEPT]
