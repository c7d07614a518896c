"""The server's memory, with all its processes', while it exports a million rows.

Run `python -m benchmarks.export_memory [csv|xlsx|spss] [tower|cpt] [ROWS]`. A row is a move of
the tower, or a trial of the task.
"""

import sys
import tempfile
import zipfile

from benchmarks.cloned_records import installation
from benchmarks.targets import conclude, judge
from benchmarks.usage import PeakMemory, cpu_seconds, megabytes

LIMIT_MEGABYTES = 300
_TABLES = {"tower": "moves", "cpt": "trials"}


def download(site, kind, file):
    with site.http.stream("GET", "/export", params={"format": kind}) as reply:
        file.writelines(reply.raise_for_status().iter_bytes())


def rows_in(file, instrument):
    path = f"data/task-{instrument}_description-{_TABLES[instrument]}_data.csv"
    return sum(1 for _ in zipfile.ZipFile(file).open(path)) - 1


def main(kind="csv", instrument="tower", rows="1000000"):
    with installation("sqlite") as site, tempfile.TemporaryFile() as file:
        original = site.take(instrument, policy="fixed")
        with tempfile.TemporaryFile() as sample:
            download(site, "csv", sample)
            each = rows_in(sample, instrument)
        sessions = int(rows) // each + 1
        site.clone([original], sessions - 1)
        print(f"{sessions * each:,} {_TABLES[instrument]} in {sessions:,} sessions, as {kind}")
        site.restart()
        before, cpu = megabytes(site.process), cpu_seconds(site.process.family())
        with PeakMemory(site.process) as peak:
            download(site, kind, file)
        cpu = cpu_seconds(site.process.family()) - cpu
        print(f"{file.tell() / 1e6:.0f} MB in {cpu:.0f} s of CPU")
        figures = f"Memory: {before} MB before, {peak.megabytes} MB at most"
        judge(figures, f"under {LIMIT_MEGABYTES} MB", peak.megabytes < LIMIT_MEGABYTES)
        assert zipfile.ZipFile(file).testzip() is None
        assert kind != "csv" or rows_in(file, instrument) == sessions * each


if __name__ == "__main__":
    main(*sys.argv[1:])
    conclude()
