import re
from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wordfreq import zipf_frequency

from tests.engine.instruments.tasks.sitting import TASKS, Sitting, form_of

seeds = st.integers(0, 2**128 - 1)
languages = st.sampled_from(["en", "it", "uk"])
few = settings(max_examples=5)


def blocks_by_level(name, seed, **choices):
    sitting = Sitting(name, seed=seed, **choices)
    blocks = sitting.every_block()
    return list(zip(sitting.levels(), blocks, strict=True))


@pytest.mark.parametrize(
    ("name", "blocks", "trials"),
    [
        ("plt", dict.fromkeys((60, 70, 80, 90), 1), 80),
        ("cpt", dict.fromkeys((50, 150, 250, 350), 4), 128),
        ("flanker", dict.fromkeys(range(4), 5), 120),
        ("sternberg", dict.fromkeys(range(2, 13, 2), 4), 24),
        ("sopt", dict.fromkeys((3, 6, 9, 12), 2), 60),
        ("nback", dict.fromkeys(range(1, 5), 1), 100),
    ],
)
def test_the_fixed_form_is_the_published_one_and_adapting_keeps_its_length(name, blocks, trials):
    sittings = [Sitting(name, seed=seed).simulate() for seed in range(3)]
    assert all(Counter(each.levels()) == blocks for each in sittings)
    assert len({tuple(each.levels()) for each in sittings}) > 1
    assert len(sittings[0].result.records) == trials
    for seed in range(3):
        assert len(Sitting(name, "adaptive", seed).simulate("impaired").result.records) == trials


@few
@given(seeds)
def test_half_of_a_cpt_block_has_one_circle_and_circles_and_mask_last_a_second(seed):
    for level, block in blocks_by_level("cpt", seed):
        assert Counter(trial.symbols.count("circle") for trial in block.trials) == {1: 4, 4: 4}
        times = {display.name: display.duration_ms for display in block.displays}
        assert (times["stimulus"], times["mask"]) == (level, 1000 - level)


@few
@given(seeds)
def test_flankers_agree_with_the_middle_arrow_as_their_level_says(seed):
    for level, block in blocks_by_level("flanker", seed):
        for symbols in (trial.symbols for trial in block.trials):
            same, dots = symbols.count(symbols[3]) - 1, symbols.count("dot")
            assert len(symbols) == 7
            assert (same, dots) == [(6, 0), (0, 6), (3, 0), (0, 0)][int(level)]


@few
@given(seeds, languages)
def test_sternberg_shows_distinct_consonants_and_two_targets_in_four_at_each_load(seed, language):
    targets = Counter()
    for load, block in blocks_by_level("sternberg", seed, language=language):
        [trial] = block.trials
        assert (len(trial.symbols), len(set(trial.symbols) - {""})) == (16, load)
        assert not set(trial.symbols) & set("AEIOUYАЕИІОУЄЇЮЯ")
        targets[load] += trial.probe in trial.symbols
    assert set(targets.values()) == {2}


@few
@given(seeds, languages)
def test_an_nback_block_has_exactly_eight_matches_and_the_server_knows_which(seed, language):
    sitting = Sitting("nback", "top-up", seed, language=language, harder_levels=True)
    matches = []
    for block in sitting.every_block():
        words = [trial.symbols[0] for trial in block.trials]
        found = [at >= block.back and words[at - block.back] == words[at] for at in range(25)]
        assert sum(found) == 8
        matches += found
    assert matches == [record.target for record in sitting.result.records]


RUDE = re.compile(
    "F[AOU][CGKQX]|[CK][OU][CKMNQ]|D[IY][CKQX]|TIT|PIS|SEX|NIG|W[AO][GP]|JIZ|POO|BUM|VAG|NOB|ZID"
    "|[CK]A[GZ]|CUL|FI[CG]|ХУ|ХЕР|П[ИІ]З|[ЇЄЕ]Б[АУ]|БЛЯ|СУК|ЖИД|ЖОП|ДУП|МУД|С[РЦ]|ЗАД|ФАК|ГЕЙ"
)


@pytest.mark.parametrize("language", ["en", "it", "uk"])
def test_no_pseudoword_is_a_word_or_like_a_rude_one(language):
    words = form_of("nback").content.symbols[language]
    assert len(set(words)) == 24
    assert all(map(RUDE.search, ["FUK", "KAZ", "ДУП"]))
    for word in words:
        assert len(word) == 3
        assert not RUDE.search(word), word
        # Under once in ten million words, where only typing errors and initials are left.
        assert zipf_frequency(word, language) < 2, word


@few
@given(seeds)
def test_plt_has_new_shapes_balanced_sides_and_exact_reward_rates(seed):
    sitting, seen = Sitting("plt", "top-up", seed, True, target_standard_error=0.01), set()
    sitting.send(proceed=True)
    while sitting.item.kind == "block":
        trials, key = sitting.item.block.trials, sitting.key
        assert not seen & set(trials[0].symbols)
        seen |= set(trials[0].symbols)
        assert sum(trial.symbols[0] == key.better for trial in trials) == 10
        assert 5 * sum(each.symbols[each.rewarded] == key.better for each in trials) == key.level
        sitting.respond(sitting.right_responses())
    assert len(seen) == 18


def cells(shape):
    return [bool(int(row) & bit) for row in shape for bit in (4, 2, 1, 2, 4)]


@few
@given(seeds)
def test_pointing_shapes_are_unlike_and_move_after_every_pick(seed):
    blocks = blocks_by_level("sopt", seed, policy="top-up", harder_levels=True)
    for load, block in blocks:
        shapes = block.trials[0].symbols
        assert len(block.trials) == len(shapes) == load
        for one, other in combinations(map(cells, shapes), 2):
            assert sum(a != b for a, b in zip(one, other, strict=True)) >= 7
        for before, after in pairwise(trial.symbols for trial in block.trials):
            assert before != after
            assert sorted(before) == sorted(after)


@pytest.mark.parametrize("name", TASKS)
def test_a_test_block_holds_no_key_but_for_the_feedback_of_plt(name):
    sent = Sitting(name).item.model_dump_json()
    assert ("rewarded" in sent) == (name == "plt")
    assert not re.search("better|level|target", sent)
