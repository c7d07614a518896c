"""What docker-compose.yml declares, and a clinic's first day on it."""

import json
import signal
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from sqlalchemy import make_url

from tests.api.clinic import SKIP, bearer, ok
from tests.deploy.stack import SECRETS, compose_config, new_dotenv, running_stack
from tests.servers import wait_until

CANARY = "canary"


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    refused = compose_config(new_dotenv() | {secret: ""})
    assert refused.returncode != 0
    assert f"required variable {secret}" in refused.stderr


def test_only_the_proxy_is_exposed_and_each_service_gets_only_its_own_secrets():
    dotenv = new_dotenv()
    config = json.loads(compose_config(dotenv).stdout)

    def having(condition):
        return {name for name, service in config["services"].items() if condition(service)}

    def holding(secret):
        return having(lambda service: dotenv[secret] in service["environment"].values())

    routed = {name for name, network in config["networks"].items() if not network.get("internal")}
    assert having(lambda each: each.get("ports") or routed & set(each["networks"])) == {"proxy"}
    assert having(lambda each: "database" in each["networks"]) == {"api", "migrate", "postgres"}
    assert holding("HALFSPLIT_SECRET_KEY") == {"api", "migrate"}
    assert holding("POSTGRES_PASSWORD") == {"api", "migrate", "postgres"}
    assert holding("HALFSPLIT_SERVICE_TOKEN") == {"api", "engine", "reporting"}


def plain(stack, port, path, **options):
    return httpx.get(f"http://127.0.0.1:{stack.ports[port]}{path}", trust_env=False, **options)


def trusting_browser(stack):
    """Knows only the certificate that tablets are told to install."""
    certificate = plain(stack, 80, "/halfsplit.crt").raise_for_status().text
    trust = ssl.create_default_context(cadata=certificate)
    return httpx.Client(base_url=f"{stack.url}/api/v1", verify=trust, trust_env=False, timeout=60)


def check_the_proxy(stack, http):
    assert plain(stack, 80, "/join").headers["location"] == f"{stack.url}/join"
    assert plain(stack, 80, "/root.key").is_redirect
    assert "strict-transport-security" in http.get(f"{stack.url}/readyz").headers
    scraper = bearer(stack.dotenv["HALFSPLIT_METRICS_TOKEN"])
    assert http.get(f"{stack.url}/metrics", headers=scraper).status_code == 404
    for port in (8000, 8001, 8002):
        assert "halfsplit_request_duration" in plain(stack, port, "/metrics", headers=scraper).text


def restart_the_api_under_a_step(stack, http, path):
    """The engine is held still, so that step 2 is in flight when the API is told to stop."""
    api, engine = stack.processes["api"], stack.processes["engine"]
    scraper = bearer(stack.dotenv["HALFSPLIT_METRICS_TOKEN"])
    with ThreadPoolExecutor() as pool:
        engine.send_signal(signal.SIGSTOP)
        in_flight = pool.submit(http.put, f"{path}/steps/2", json=SKIP)
        wait_until(lambda: "progress 1.0" in plain(stack, 8000, "/metrics", headers=scraper).text)
        api.terminate()
        assert plain(stack, 8000, "/readyz").json()["code"] == "stopping"
        assert plain(stack, 8000, "/healthz").status_code == 200
        wait_until(lambda: not listens(stack))
        engine.send_signal(signal.SIGCONT)
        assert ok(in_flight.result())["next"]["seq"] == 3
        assert api.wait(30) == 0

        held_by_the_proxy = pool.submit(http.put, f"{path}/steps/3", json=SKIP)
        stack.start("api")
        assert ok(held_by_the_proxy.result())["next"]["seq"] == 4


def listens(stack):
    try:
        return plain(stack, 8000, "/healthz").is_success
    except httpx.TransportError:
        return False


def provoke_error_logs(stack, http):
    settings = stack.environment("api")
    url = make_url(settings["HALFSPLIT_DATABASE_URL"])
    twice = f"CREATE TEMP TABLE t (a text UNIQUE); INSERT INTO t VALUES ('{CANARY}'), ('{CANARY}')"
    subprocess.run(["psql", str(url), "-c", twice], env=settings, capture_output=True)
    assert "duplicate key" in stack.log("postgres")

    assert http.put(f"/sessions/{CANARY}/steps/1", content=CANARY).status_code == 422
    # The API dies under a request, which the proxy then reports.
    stack.processes["api"].send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(http.post, f"/test-takers?search={CANARY}", json={"code": CANARY})
        with pytest.raises(TimeoutError):
            reply.result(timeout=1)
        stack.processes["api"].kill()
        assert reply.result().status_code == 502
    wait_until(lambda: '"status":502' in stack.log("proxy"))


@pytest.mark.slow
def test_from_set_up_to_a_pdf_over_https_with_a_restart_and_nothing_private_logged(tmp_path):
    with running_stack(tmp_path) as stack:
        http = trusting_browser(stack)
        check_the_proxy(stack, http)
        address, _, setup_token = stack.execute("api", "setup-link").stdout.partition("#token=")
        assert address == f"{stack.url}/setup"
        account = {"email": f"{CANARY}@example.org", "password": f"a long {CANARY} password"}
        body = {"token": setup_token.strip(), "organisation": CANARY, **account}
        tokens = ok(http.post("/setup", json=body))
        http.headers.update(bearer(tokens["access_token"]))

        taker = ok(http.post("/test-takers", json={"age_years": 30, "code": CANARY}))
        assert ok(http.get(f"/test-takers?search={CANARY}"))["total"] == 1
        body = {"test_taker_id": taker["id"], "instrument": "tower", "tutorial": False}
        session = ok(http.post("/sessions", json=body))
        assert session["link"].startswith(f"{stack.url}/run#")
        path, tablet = f"/sessions/{session['id']}", trusting_browser(stack)
        tablet.headers.update(bearer(session["token"]))
        step = tablet.put(f"{path}/steps/1", json=SKIP)
        restart_the_api_under_a_step(stack, tablet, path)
        state = ok(tablet.get(f"{path}/next-item"))
        while state["status"] == "running":
            state = ok(tablet.put(f"{path}/steps/{state['seq']}", json=SKIP))["next"]
        assert ok(http.get(f"{path}/report"))["counts"]["unanswered"] == state["seq"] - 1
        pdf = http.get(f"{path}/report.pdf")
        assert pdf.content.startswith(b"%PDF")
        provoke_error_logs(stack, http)

    def served(name, reply):
        lines = stack.log(name).splitlines()
        found = [json.loads(line) for line in lines if reply.headers["x-request-id"] in line]
        return {(each["service"], each["route"]) for each in found}

    assert served("api", step) == {("api", "/api/v1/sessions/{session_id}/steps/{seq}")}
    assert served("engine", step) == {("engine", "/submit-step")}
    assert served("reporting", pdf) == {("reporting", "/reports/pdf")}
    private = [CANARY, "#token=", session["token"], tokens["access_token"], session["id"]]
    private += [stack.dotenv[name] for name in (*SECRETS, "HALFSPLIT_METRICS_TOKEN")]
    for name in stack.services:
        assert [each for each in private if each in stack.log(name)] == [], name
    assert not (tmp_path / "unused").exists(), "the containers' file systems are read-only"
