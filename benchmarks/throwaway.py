"""A server with a database of its own, both gone when the benchmark ends."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.databases import throwaway_database
from tests.servers import one_process


@contextmanager
def throwaway_server(kind="sqlite", *options, **settings):
    with (
        TemporaryDirectory() as folder,
        throwaway_database(kind, Path(folder)) as url,
        one_process(Path(folder), *options, database_url=url, **settings) as server,
    ):
        yield server
