"""An export and a simulation beside release 0.1, each on the clock.

python -m benchmarks.batch_work
"""

import subprocess
import sys
import time

from benchmarks.releases import environment_of, first_release
from benchmarks.step_rate import show
from benchmarks.targets import conclude
from tests.needs import ROOT

_SIMULATE = "from halfsplit_api.cli import main; main()"
_EXPORT = """
import io, time, zipfile
from benchmarks.cloned_records import installation

with installation("sqlite") as site:
    site.clone([site.take("tower", policy="fixed")], 1000)
    began = time.perf_counter()
    archive = zipfile.ZipFile(io.BytesIO(site.http.get("/export").content))
    took = time.perf_counter() - began
    [moves] = (name for name in archive.namelist() if name.endswith("moves_data.csv"))
    print(sum(1 for _ in archive.open(moves)) / took)
"""


def run(tree, *program):
    command = [sys.executable, "-c", *program]
    return subprocess.check_output(command, cwd=tree, env=environment_of(tree))


def seconds_to_simulate(tree):
    began = time.perf_counter()
    run(tree, _SIMULATE, "simulate", "quiz", "--people", "200")
    return time.perf_counter() - began


def main():
    with first_release() as earlier:
        ours, theirs = (float(run(tree, _EXPORT)) for tree in (ROOT, earlier))
        show("Tower moves exported, a second", ours, theirs, ours / theirs, 5)
        ours, theirs = map(seconds_to_simulate, (ROOT, earlier))
        show("Seconds to simulate a quiz", ours, theirs, theirs / ours, 10)


if __name__ == "__main__":
    main()
    conclude()
