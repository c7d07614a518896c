from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from halfsplit_engine.contract.caching import cached_property


def test_one_objects_property_does_not_wait_for_anothers_and_is_worked_out_once():
    both_inside, calls = Barrier(2, timeout=10), []

    class Belief:
        @cached_property
        def mastery(self):
            calls.append(self)
            return both_inside.wait()

    beliefs = [Belief(), Belief()]
    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(lambda belief: belief.mastery, beliefs))
    assert sorted(found) == [0, 1]
    assert [belief.mastery for belief in beliefs] == found and len(calls) == 2
