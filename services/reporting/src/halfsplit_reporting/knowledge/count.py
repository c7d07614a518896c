"""The number of items mastered, and the kind of profile behind it."""

from typing import NamedTuple

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_reporting.context import Context
from halfsplit_reporting.wording import Wording

# The probability of the graded parts is above, or below. Most people are assumed to be graded
# before any answer, so it takes more than even odds for the answers to show it.
_GRADIENT, _SHARP = 0.95, 0.2


class Count(NamedTuple):
    """The main score and its 95% interval, as a battery or a history prints them."""

    mastered: int
    low: int
    high: int


def count_of(context: Context) -> Count:
    score = context.request.outcome.score
    if score is None or score.interval is None:
        raise Refused("invalid_result", "`outcome.score` is missing, or has no interval.")
    return Count(*map(round, (score.value, *score.interval)))


def shape_sentences(result: KnowledgeResult, say: Wording) -> list[str]:
    """None if the model knew no gradients, or the person's limit lies outside the form."""
    graded = result.profile.get("graded")
    if graded is None or len(result.mastered) in (0, len(result.mastery)):
        return []
    shape = "gradient" if graded > _GRADIENT else "sharp" if graded < _SHARP else "either"
    return [say(f"shape.{shape}")]


def mixture_sentences(result: KnowledgeResult, say: Wording) -> list[str]:
    """For the method. A model of one kind of person needs none."""
    kinds = [say(f"person.{kind}", chance=say.chance(p)) for kind, p in result.profile.items()]
    return [say("person.averaged", kinds="; ".join(kinds))] if len(kinds) > 1 else []
