from random import Random

import pytest

from halfsplit_engine.instruments.matrices.generator.rules import OPERATIONS, Same
from halfsplit_engine.instruments.matrices.templates import FORMS, TEMPLATES
from halfsplit_engine.instruments.training.matrices import rules_of
from tests.engine.instruments.matrices.solver import solve
from tests.engine.instruments.training.trainee import Trainee, built_in

TOWER = built_in("tower", "14+")


def play(position, bead, to_peg):
    pegs = list(position)
    [source] = [peg for peg in range(3) if pegs[peg].endswith(bead)]
    assert len(pegs[to_peg]) < 3 - to_peg
    pegs[source], pegs[to_peg] = pegs[source][:-1], pegs[to_peg] + bead
    return pegs


@pytest.mark.parametrize("item", range(35))
def test_a_tower_problem_comes_in_five_other_colourings_and_its_hints_solve_it(item):
    goals = set()
    for turn in range(5):
        exercise = TOWER.subject.draw(item, turn, "", "en")
        shown = exercise.view(0)
        goals.add(shown.goal[0])
        back = str.maketrans(shown.goal[0], "BGY")
        assert "|".join(shown.current).translate(back) == TOWER.subject.ids[item]

        *hints, worked = (exercise.help(level + 1) for level in range(exercise.hint_count + 1))
        lengths = [len(each.moves) for each in (*hints, worked)]
        assert lengths == sorted(set(lengths))
        assert (lengths[0], lengths[-1]) == (0, shown.moves_allowed)
        assert all(hint.moves == worked.moves[: len(hint.moves)] for hint in hints)
        position, placed = shown.current, []
        for move in worked.moves:
            position = play(position, move.bead, move.to_peg)
            assert position == move.position
            if move.to_peg == 0 and shown.goal[0].startswith(position[0]):
                placed.append((move.bead, position[0]))
        assert position == shown.goal
        assert placed[0] == (worked.bead, worked.subgoal[0])
    assert len(goals) == 5
    assert "BGY" not in goals


def test_the_colouring_moves_on_from_one_session_to_the_next():
    trainee, goals = Trainee(TOWER, length=1, known=TOWER.subject.ids[:-1]), []
    for _ in range(5):
        start = trainee.item.tower
        goals.append(start.goal[0])
        trainee.attempt(right=False)
        assert trainee.item.tower == start
        trainee.attempt()
        trainee = trainee.next_session()
    assert len(set(goals)) == 5


def holds(described, grid):
    """Whether what the hint says is true of a grid of one feature's values."""
    cells = [value for row in grid for value in row]
    rows, columns = [list(row) for row in grid], [list(it) for it in zip(*grid, strict=True)]
    lines = rows if described.along == "row" else columns
    named = [cells[cell] for cell in described.cells]
    if described.pattern in OPERATIONS:
        combine = OPERATIONS[described.pattern]
        return all(combine(a, b) == c for a, b, c in [*lines, [*named, cells[-1]]])
    if described.pattern == "step":
        steps = {(line[at + 1] - line[at]) % 360 for line in lines for at in (0, 1)}
        return len(steps) == 1 and named == lines[-1][:2]
    if described.pattern == "same":
        return len(set(cells)) == 1
    differ = lines if described.pattern == "run" else rows + columns
    alike = described.pattern == "diagonal" or all(line == lines[0] for line in lines)
    each_once = all(len(set(line)) == len(line) for line in differ)
    return alike and each_once and named == [cells[-1]] * (len(grid) - 1)


def test_every_matrix_hint_is_true_of_what_the_generator_lays_out():
    rng = Random(1)
    for name in {*FORMS["4-11"][5:], *FORMS["12+"]}:
        template = TEMPLATES[name]
        described = {(rule.figure, rule.feature): rule for rule in rules_of(template)}
        figures = ["outer", "inner"] if len(template.layers) == 2 else [None]
        for figure, layer in zip(figures, template.layers, strict=True):
            for feature, rule in layer.rules.items():
                if not isinstance(rule, Same):
                    values = rule.variants(template.side, rng)
                    grid = rule.spread(values[0], values, template.side, rng)
                    assert holds(described.pop((figure, feature)), grid), (name, feature)
        assert not described


@pytest.mark.parametrize("form", FORMS)
def test_a_matrix_gives_up_its_key_only_in_the_worked_solution(form):
    trainee = Trainee(built_in("matrices", form), length=6)
    seen = []
    while trainee.shown:
        first = trainee.item
        [key] = solve(first.matrices)
        assert first.training.matrices is None
        assert first.matrices not in seen
        seen.append(first.matrices)
        wrong = (key + 1) % len(first.matrices.options)
        assert trainee.send(choice=wrong).model_dump() == {"verdict": "incorrect"}

        items = [trainee.item, *trainee.ask_for_everything()]
        look, rules, narrowed, worked = (item.training.matrices for item in items)
        assert all(item.matrices == first.matrices for item in items)
        assert (look.ruled_out, look.rules) == ([wrong], [])
        assert look.features
        assert rules.rules
        left = set(range(len(first.matrices.options))) - set(narrowed.ruled_out)
        assert len(left) == 2
        assert key in left
        assert [it.key for it in (look, rules, narrowed, worked)] == [None, None, None, key]
        trainee.send(proceed=True)
