"""The full drill: 200 people take tests on replicas while every part fails in turn.
Tablets' logs, fits and webhooks go on beside them.

python -m benchmarks.faults [--lose-commits]

It needs Postgres's programs, and makes a cluster of its own. With --lose-commits that cluster
acknowledges before it writes, and the drill must fail.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.counterparts.stub import Stub
from tests.faults.audit import find_faults
from tests.faults.devices import MISHAPS
from tests.faults.drill import FAULTS, faults_named, forget_to_flush, run_drill
from tests.faults.replicas import replicated
from tests.faults.side_work import SideWork

PEOPLE = 200


def show(name: str, tally: Counter[str]) -> None:
    steps = sum(tally[mishap] for mishap in MISHAPS)
    failures = {what: count for what, count in tally.items() if what not in MISHAPS}
    print(f"{name}: {steps} steps; failed tries: {failures or 'none'}", flush=True)


async def drill(folder: Path, lose_commits: bool) -> list[str]:
    async with replicated(folder) as replicas:
        people = await replicas.office.enrol_many(PEOPLE)
        if lose_commits:
            forget_to_flush(replicas.cluster)
            devices, _ = await run_drill(replicas, people, faults_named("database crashed"), show)
            return await find_faults(replicas.office, devices)
        with Stub() as receiver:
            await (beside := SideWork(replicas, receiver)).prepare(len(FAULTS))
            devices, tally = await run_drill(replicas, people, FAULTS, show, beside)
            show("In all", tally)
            print("Network mishaps:", {mishap: tally[mishap] for mishap in MISHAPS})
            faults = await beside.find_faults(people)
        print(f"{len(beside.tests)} logs, {len(beside.fits)} fits, {len(receiver.asked)} webhooks")
        return faults + await find_faults(replicas.office, devices)


def main(lose_commits: bool = False) -> None:
    with tempfile.TemporaryDirectory() as folder:
        faults = asyncio.run(drill(Path(folder), lose_commits))
    if faults:
        kinds = Counter(fault.partition(":")[0] for fault in faults)
        sys.exit("\n".join([*faults[:20], f"FAILED: {dict(kinds)}"]))
    print(
        f"All {PEOPLE} logs, replies and results equal a clean replay, and no other work was lost."
    )


if __name__ == "__main__":
    main(lose_commits="--lose-commits" in sys.argv)
