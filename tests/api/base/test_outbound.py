"""The guard, with a fake resolver and servers of our own on loopback."""

import shutil
import ssl
import subprocess
import threading
from ipaddress import ip_network
from types import SimpleNamespace

import httpx
import pytest

from halfsplit_api.base import outbound
from halfsplit_api.base.settings import Settings
from tests.counterparts.stub import Stub
from tests.needs import need

PUBLIC = "93.184.215.14"


def context(**settings):
    return SimpleNamespace(settings=Settings(**settings))


@pytest.fixture
def resolves_to(monkeypatch):
    def resolves_to(*answers):
        waiting = list(answers)

        async def resolve(host):
            return waiting.pop(0)

        monkeypatch.setattr(outbound, "resolve", resolve)

    return resolves_to


async def cause(call):
    with pytest.raises(outbound.CallFailed) as failure:
        await call
    return failure.value.cause


PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
192.0.0.9 :: ::1 fd00::1 fe80::1 ff02::1
::ffff:100.64.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 ::a00:1"""


@pytest.mark.parametrize("address", PRIVATE.split())
async def test_one_private_address_among_a_hosts_is_enough_to_refuse_it(resolves_to, address):
    resolves_to([PUBLIC, address])  # It is only judged. Nothing connects.
    assert (
        await cause(outbound.permitted(context(), httpx.URL("https://a.test"))) == "address_refused"
    )


async def test_a_public_host_needs_https_and_an_allowed_network_does_not(resolves_to):
    resolves_to([PUBLIC, "2606:2800::1"], [PUBLIC], ["::ffff:10.0.0.5"], ["10.0.1.5"])
    clinic, plain = context(outbound_allow="10.0.0.0/24, fd00::/8"), httpx.URL("http://a.test")
    assert clinic.settings.outbound_allow[1] == ip_network("fd00::/8")
    assert len(await outbound.permitted(clinic, httpx.URL("https://a.test"))) == 2
    assert await cause(outbound.permitted(clinic, plain)) == "address_refused"
    assert await outbound.permitted(clinic, plain)
    assert await cause(outbound.permitted(clinic, plain)) == "address_refused"


async def test_the_call_goes_to_the_address_that_was_checked_and_past_any_proxy(
    resolves_to, monkeypatch
):
    with Stub() as receiver, Stub() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        resolves_to(["127.0.0.1"], ["127.0.0.1"])  # A second look-up would use up the last one.
        named = f"named.test:{receiver.server.server_port}"
        await outbound.call(context(outbound_allow="127.0.0.1/32"), "GET", f"http://{named}/a?b=c")
        assert await cause(outbound.call(context(), "GET", f"http://{named}/")) == "address_refused"
    [asked] = receiver.asked
    assert (asked.headers["host"], asked.query, proxy.asked) == (named, {"b": "c"}, [])


async def test_a_redirect_is_followed_only_if_allowed_and_then_without_the_token():
    allowed, token = {"outbound_allow": "127.0.0.1/32"}, {"headers": {"authorization": "Bearer x"}}
    with Stub() as first, Stub() as second:
        first.answer = lambda asked: (307, "", {"location": second.url})
        assert await cause(outbound.call(context(**allowed), "POST", first.url)) == "redirect"
        assert second.asked == []
        following = context(**allowed, outbound_redirects=1)
        await outbound.call(following, "POST", first.url, content="body", **token)
    [asked] = second.asked
    assert asked.body == b"body" and "authorization" not in asked.headers


async def test_a_reply_that_is_too_long_or_too_slow_is_given_up(monkeypatch):
    allowed, released = context(outbound_allow="127.0.0.1/32"), threading.Event()
    with Stub() as server:
        server.answer = lambda asked: (200, "x" * (outbound.MAX_REPLY_BYTES + 1))
        assert await cause(outbound.call(allowed, "GET", server.url)) == "reply_too_long"
        server.answer = lambda asked: (released.wait() and 200,)
        monkeypatch.setattr(outbound, "TIMEOUT_SECONDS", 0.05)
        assert await cause(outbound.call(allowed, "GET", server.url)) == "timeout"
        released.set()


@pytest.fixture
def certificate(tmp_path):
    need(shutil.which("openssl"), "openssl")
    file = tmp_path / "named.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=named.test -addext"
    names = ["subjectAltName=DNS:named.test", "-keyout", file, "-out", file]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    return file


async def test_a_certificate_must_be_trusted_and_for_the_hosts_name(
    resolves_to, certificate, monkeypatch
):
    server, allowed = Stub(), context(outbound_allow="127.0.0.1/32")
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(certificate)
    resolves_to(*[["127.0.0.1"]] * 3)
    monkeypatch.setattr(outbound, "_certificates", httpx.create_ssl_context)
    with server:
        named, other = (
            f"https://{it}.test:{server.server.server_port}" for it in ("named", "other")
        )
        assert await cause(outbound.call(allowed, "GET", named)) == "no_connection"
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert await cause(outbound.call(allowed, "GET", other)) == "no_connection"
        await outbound.call(allowed, "GET", named)
    assert len(server.asked) == 1
