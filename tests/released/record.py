"""Adds the corpus of the release that is checked out: `python -m tests.released.record VERSION`."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.released.client import STAFF, open_client
from tests.released.corpus import ADMINISTRATOR, FOLDER, PASSPHRASE, SECRET_KEY, Corpus
from tests.released.filling_since_0_2 import FullFilling
from tests.released.meaning import meaning_of
from tests.released.served import served, wait_for_fit
from tests.servers import HALFSPLIT, PASSWORD, environment

_BEGINNING = datetime(2026, 1, 5, 9, tzinfo=UTC)
_PAGE = 100


def _run(data_dir, *command, stdin):
    env = environment(data_dir=data_dir, secret_key=SECRET_KEY)
    subprocess.run([*HALFSPLIT, *map(str, command)], input=stdin, text=True, env=env, check=True)


class Transcript:
    """Requests, each with its time and with what the reply meant."""

    def __init__(self, client):
        self.client, self.entries, self.about = client, [], ""

    async def ask(self, method, path, token=STAFF, keep=None, **request):
        reply = await self.client.send(method, path, token, **request)
        meaning = meaning_of(reply)
        self.entries.append(
            {
                "about": self.about,
                "at": self.client.time.isoformat(),
                "request": {"method": method, "path": path, "token": token, **request},
                "status": reply.status_code,
                "meaning": {name: meaning[name] for name in keep} if keep else meaning,
            }
        )
        return reply

    async def call(self, *request, **more):
        reply = await self.ask(*request, **more)
        assert reply.is_success, f"{request}: {reply.text}"
        return self.entries[-1]["meaning"]


async def _records(filling):
    transcript = Transcript(filling.client)
    for session_id, transcript.about in filling.about.items():
        session = await transcript.call("GET", f"/sessions/{session_id}")
        first = "" if session["status"] == "running" else "?revision=1"
        await transcript.ask("GET", f"/sessions/{session_id}/report{first}")
    transcript.about = ""
    for person in (await transcript.call("GET", f"/test-takers?limit={_PAGE}"))["items"]:
        await transcript.call("GET", f"/test-takers/{person['id']}/history")
    audit = httpx.QueryParams(before=filling.ended.isoformat(), limit=_PAGE)
    for path in [*filling.pages, f"/sessions?limit={_PAGE}", "/export", f"/audit?{audit}"]:
        await transcript.call("GET", path)
    return transcript.entries


async def _links(filling):
    transcript = Transcript(filling.client)
    for transcript.about, method, path, token, keep, request in filling.links:
        await transcript.ask(method, path, token, keep, **request)
    return transcript.entries


async def _endings(filling):
    transcript = Transcript(filling.client)
    for sitting in filling.unfinished:
        transcript.about = sitting.about
        await transcript.call("GET", f"{sitting.path}/next-item", sitting.token)
        await sitting.take(filling.client, call=transcript.call)
        assert transcript.entries[-1]["meaning"]["next"]["status"] == "completed", sitting.about
        await transcript.call("GET", f"{sitting.path}/report?revision=1")
    return transcript.entries


async def _record(corpus, scratch):
    data_dir = scratch / "data"
    command = ["user", "add", ADMINISTRATOR, "--organisation", "Corpus", "--role", "admin"]
    _run(data_dir, *command, "--password-stdin", stdin=PASSWORD)
    async with open_client(data_dir, _BEGINNING) as client:
        await (filling := FullFilling(client)).before_fitting()
    with served(scratch) as http:  # Only a real server does background work.
        for fit in filling.fits:
            wait_for_fit(http, fit)
    async with open_client(data_dir, client.time) as filling.client:
        await filling.after_fitting()
        filling.client.wait(seconds=1)
        filling.ended = filling.client.time
        spec = await filling.client.http.get("http://halfsplit.example.org/openapi.json")
    corpus.write("openapi.json", spec.content)

    _run(data_dir, "backup", corpus.backup, "--passphrase-stdin", stdin=PASSPHRASE)
    with closing(sqlite3.connect(data_dir / "halfsplit.db", isolation_level=None)) as database:
        database.execute("DELETE FROM page_files")  # megabytes of scripts, which are not data
        database.execute("VACUUM INTO ?", [str(scratch / "copy.db")])
    corpus.write("halfsplit.db", (scratch / "copy.db").read_bytes())
    await _record_answers(corpus, filling, scratch)


async def _record_answers(corpus, filling, scratch):
    """Each part starts from a copy of its own, as its test does."""
    answers = {"ended": filling.ended.isoformat(), "waiting_job": filling.waiting_job}
    for name, ask in (("records", _records), ("links", _links), ("endings", _endings)):
        (copy := scratch / name).mkdir()
        corpus.unpack_database(copy)
        async with open_client(copy, filling.ended) as filling.client:
            filling.client.wait(seconds=1)
            answers[name] = await ask(filling)
    corpus.write("answers.json", json.dumps(answers, ensure_ascii=False, indent=1).encode())


def main(version):
    if (FOLDER / version).exists():
        sys.exit(f"{FOLDER / version} exists. A released corpus is never written again.")
    with TemporaryDirectory() as scratch:
        (draft := Path(scratch, version)).mkdir()
        asyncio.run(_record(Corpus(draft), Path(scratch)))
        shutil.move(draft, FOLDER / version)


if __name__ == "__main__":
    main(*sys.argv[1:])
