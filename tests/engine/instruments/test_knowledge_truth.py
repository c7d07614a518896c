"""A short run of `benchmarks.knowledge_truth`, on people who break the structure."""

import pytest

from benchmarks.knowledge_truth import definition_of, figures, missed_targets, twice_tested
from halfsplit_engine.instruments.shared.mixture_model import STRUCTURED

PEOPLE = 40


def misses(name, population, definition=None):
    tested = twice_tested(definition or definition_of(name), population, PEOPLE)
    return missed_targets(name, population, figures(tested), len(tested[0].mastered))


@pytest.mark.parametrize(
    ("name", "population"),
    [
        ("tower/14+", "typical"),
        ("tower/14+", "replanning"),
        ("tower/14+", "graded"),
        ("tower/4-8", "patchy"),
        ("matrices/12+", "typical"),
        ("matrices/12+", "graded"),
        ("matrices/4-11", "distracted"),
        ("quiz", "graded"),
    ],
)
def test_people_who_are_tested_twice_are_told_the_truth(name, population):
    assert misses(name, population) == []


def test_the_structure_alone_would_miss_the_targets():
    definition = definition_of("tower/14+")
    content = definition.content | {"mixture": STRUCTURED.model_dump()}
    missed = misses("tower/14+", "graded", definition.model_copy(update={"content": content}))
    assert {"covered", "changed", "claimed"} <= set(missed)
