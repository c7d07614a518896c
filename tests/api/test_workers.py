"""One server of several processes: who answers what, and what happens when one of them dies."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.api.clinic import bearer
from tests.faults.audit import find_faults
from tests.faults.devices import Device
from tests.needs import need
from tests.people import open_office
from tests.servers import one_process, wait_until

TOKEN = "m" * 32
STEP = "/api/v1/sessions/{session_id}/steps/{seq}"
PDF = "/api/v1/sessions/{session_id}/report.pdf"
EVERYONE = {"worker-0", "worker-1", "back-office"}


def samples(server, name, query="?by=process"):
    reply = httpx.get(f"{server.url}/metrics{query}", headers=bearer(TOKEN), trust_env=False)
    families = text_string_to_metric_families(reply.raise_for_status().text)
    return [sample for family in families for sample in family.samples if sample.name == name]


def answered(server, route):
    counts = samples(server, "halfsplit_request_duration_seconds_count")
    return +Counter(
        {it.labels["process"]: it.value for it in counts if it.labels["route"] == route}
    )


def on_duty(server):
    return {it.labels["process"] for it in samples(server, "halfsplit_requests_in_progress")}


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


@pytest.fixture
def server(tmp_path):
    with one_process(tmp_path, "--workers", "2", metrics_token=TOKEN) as started:
        wait_until(lambda: on_duty(started) == EVERYONE)
        yield started


async def test_a_session_stays_with_one_worker_and_heavy_work_goes_to_the_back_office(server):
    async with open_office(server) as office:
        person = await office.enrol("tower")
        # Each of its steps comes on a connection of its own.
        await (device := Device(person, [server.api.port], Counter(), seed=1)).go_on(0.5)
        [holder] = answered(server, STEP)
        assert holder.startswith("worker")

        pdf = await office.http.get(f"/sessions/{person.session_id}/report.pdf")
        assert pdf.content.startswith(b"%PDF") and pdf.headers["cache-control"] == "no-store"
        assert answered(server, PDF) == {"back-office": 1}
        totals = samples(server, "halfsplit_request_duration_seconds_count", query="")
        assert [(it.labels, it.value) for it in totals if it.labels["route"] == PDF] == [
            ({"method": "GET", "route": PDF, "status": "200"}, 1)
        ]
        [began] = samples(server, "process_start_time_seconds", query="")
        assert began.value < time.time()

        others = server.api.family()[1:]
        for process in others:
            process.kill()
        await device.finish()
        assert await find_faults(office, [device]) == []
        await asyncio.to_thread(wait_until, lambda: on_duty(server) == EVERYONE)
        assert len(re.findall("ended with status -9, and starts again", server.api.output())) == 2
        assert (await office.http.get("/export")).content.startswith(b"PK")

    family = server.api.family()
    server.api.popen.send_signal(signal.SIGTERM)
    assert server.api.popen.wait(60) == 0
    wait_until(lambda: have_ended(family))


def test_forked_processes_give_questions_different_ids():
    program = """
import os
from halfsplit_api.catalogue.banks.drafts import row_of
from halfsplit_api.catalogue.banks.starter import starter_questions
question = starter_questions("en")[0]
os.fork()
os.write(1, (row_of(question)["id"] + " ").encode())
"""
    need(hasattr(os, "fork"), "a system that can fork")
    assert len(set(subprocess.check_output([sys.executable, "-c", program]).split())) == 2


def test_an_upload_is_refused_before_its_body_and_no_process_outlives_a_killed_server(server):
    head = (
        "POST /api/v1/banks/00000000-0000-0000-0000-000000000000/imports HTTP/1.1\r\n"
        f"Host: 127.0.0.1\r\nAuthorization: Bearer {server.set_up()['access_token']}\r\n"
        "Content-Length: 9000000000\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.api.port), timeout=60) as line:
        line.sendall(head.encode())
        assert line.recv(12) == b"HTTP/1.1 413"
    assert httpx.get(f"{server.url}/metrics", trust_env=False).status_code == 401

    family = server.api.family()
    server.api.kill()
    wait_until(lambda: have_ended(family))
