from collections import Counter

import httpx
import pytest

from halfsplit_api.base.clients import spreading
from halfsplit_api.base.clients.engine import EngineClient
from halfsplit_api.base.clients.spreading import AFFINITY, Spreading
from halfsplit_engine.service.app import create_app

ADDRESSES = ["replica-1.invalid", "replica-2.invalid", "replica-3.invalid"]


class Replicas(httpx.AsyncBaseTransport):
    """Engines in this process, one behind each address."""

    def __init__(self):
        self.engines = {it: httpx.ASGITransport(create_app("token")) for it in ADDRESSES}
        self.replies, self.faults = [], {}

    async def handle_async_request(self, request):
        assert request.headers["host"] == request.extensions["sni_hostname"] == "engines"
        if fault := self.faults.get(request.url.host):
            raise fault("")
        reply = await self.engines[request.url.host].handle_async_request(request)
        self.replies.append((request.url.host, request.url.path, reply.status_code))
        return reply

    def client(self):
        headers = {"Authorization": "Bearer token"}
        return httpx.AsyncClient(
            transport=Spreading(self), base_url="http://engines", headers=headers
        )

    async def chosen(self, client, key):
        await client.get("/healthz", extensions={AFFINITY: key})
        return self.replies[-1][0]


@pytest.fixture
def replicas(monkeypatch):
    async def resolve(host):
        return ADDRESSES

    monkeypatch.setattr(spreading, "resolve", resolve)
    return Replicas()


async def test_every_step_of_a_session_finds_its_engine_from_any_api(clinic, site, replicas):
    apis = [EngineClient(replicas.client()) for _ in range(2)]
    site.context.engine = apis[0]
    tablet = await clinic.start()
    for seq, step in enumerate((await tablet.plan())[:12], 1):
        site.context.engine = apis[seq % 2]
        await tablet.send([step], seq)

    steps = [(host, status) for host, path, status in replicas.replies if path == "/submit-step"]
    assert steps == [(steps[0][0], 200)] * 12


async def test_a_replica_that_fails_gives_up_its_own_share_and_no_other(replicas):
    client, keys = replicas.client(), range(1, 91)
    before = [await replicas.chosen(client, key) for key in keys]
    assert min(Counter(before)[address] for address in ADDRESSES) > 15

    replicas.faults[ADDRESSES[0]] = httpx.ConnectError
    after = [await replicas.chosen(client, key) for key in keys]
    assert [old != new for old, new in zip(before, after, strict=True)] == [
        old == ADDRESSES[0] for old in before
    ]


async def test_a_replica_that_hangs_is_avoided_from_then_on(replicas):
    client = replicas.client()
    replicas.faults[hung := await replicas.chosen(client, 7)] = httpx.ReadTimeout
    with pytest.raises(httpx.ReadTimeout):
        await replicas.chosen(client, 7)
    assert await replicas.chosen(client, 7) != hung
