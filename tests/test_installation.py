"""The committed code, installed outside the checkout. It needs the package registries."""

import asyncio
import re
import subprocess
import sys
from io import BytesIO

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from halfsplit_engine.instruments.registry import INSTRUMENTS
from tests import servers
from tests.api.clinic import bearer, ok, plan, stored_session
from tests.browser.devices import CHROMIUM, TABLET, Device
from tests.browser.pages.matrices import MatricesPage
from tests.browser.pages.offline import SLOW, OfflineHome, PreparePage
from tests.needs import ROOT, need

pytestmark = pytest.mark.slow

GIT_URL = f"git+{ROOT.as_uri()}"


def pip(python, *arguments, **options):
    return subprocess.run([python, "-m", "pip", "--quiet", *map(str, arguments)], **options)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    venv = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    return venv / "bin/python"


@pytest.fixture(params=["wheel", "git"])
def installed(request, python, tmp_path, monkeypatch):
    source = GIT_URL
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
        [source] = tmp_path.glob("*.whl")
    pip(
        python,
        "install",
        "--no-compile",
        "--constraint",
        ROOT / "requirements.txt",
        source,
        check=True,
    )
    monkeypatch.setattr(servers, "HALFSPLIT", [python.with_name("halfsplit")])
    monkeypatch.chdir(tmp_path)
    yield
    pip(python, "uninstall", "--yes", "halfsplit", check=True)


async def take(context, api, created):
    path = f"/sessions/{created['id']}"
    for seq, step in enumerate(await plan(await stored_session(context, created["id"])), start=1):
        reply = ok(
            await api.put(f"{path}/steps/{seq}", json=step, headers=bearer(created["token"]))
        )
    assert reply["next"]["status"] == "completed"
    pdf = (await api.get(f"{path}/report.pdf")).raise_for_status()
    return PdfReader(BytesIO(pdf.content)).pages[0].extract_text()


def give_offline(server, code):
    need(CHROMIUM, "Chromium on PATH")
    with sync_playwright() as playwright:
        tablet = Device(playwright.chromium.launch(executable_path=CHROMIUM), server.url, TABLET)
        page = tablet.page
        page.clock.install()
        PreparePage.signed_in(page).prepare(code)
        server.api.kill()
        page.goto("/offline")
        OfflineHome(page).unlock().button(f"Begin: {code}").tap()
        matrices = MatricesPage(page)
        matrices.button("Start").tap()
        expect(matrices.heading("Ready?")).to_be_visible(timeout=SLOW)
        matrices.begin_test()
        matrices.answer_until("All done. Thank you!")
        server.api.start()
        page.goto("/offline")
        expect(page.get_by_text("Nothing is waiting to be sent.")).to_be_visible(timeout=SLOW)
        assert tablet.faults == []


async def test_an_installed_server_runs_every_instrument_and_an_offline_battery(
    installed, tmp_path
):
    with servers.one_process(tmp_path) as server:
        assert server.api.command[0].name == "halfsplit"
        api = httpx.AsyncClient(base_url=f"{server.url}/api/v1", timeout=120, trust_env=False)
        script = re.search(r'src="(/assets/\S+)"', (await api.get(server.url)).text)[1]
        assert "javascript" in (await api.get(server.url + script)).headers["content-type"]

        api.headers.update(bearer(server.set_up()["access_token"]))
        bank = ok(await api.post("/starter-banks", json={"language": "en"}))
        ok(await api.post(f"/banks/{bank['id']}/versions"))
        sheet = "question,options,scale\nI slept well.,No | Yes,Rest\nI woke fresh.,No | Yes,Rest"
        own = ok(await api.post("/bank-imports?title=Sleep", content=sheet))["bank"]
        ok(await api.post(f"/banks/{own['id']}/versions"))
        names = [instrument["name"] for instrument in ok(await api.get("/instruments"))]
        built_in = set(INSTRUMENTS) - {"quiz", "questionnaire", "training"}
        assert set(names) == {*built_in, bank["instrument"], own["instrument"]}

        taker = ok(await api.post("/test-takers", json={"age_years": 30}))
        # The checkout's code reads each session's seed, to simulate someone who takes it.
        async with open_context(Settings(data_dir=tmp_path / "data")) as context:
            for name in names:
                new = {"test_taker_id": taker["id"], "instrument": name}
                created = ok(await api.post("/sessions", json=new))
                assert taker["code"] in await take(context, api, created), name

        person = ok(await api.post("/test-takers", json={"age_years": 7}))
        tests = [{"instrument": "matrices", "tutorial": False}]
        ok(await api.post("/sittings", json={"test_taker_id": person["id"], "tests": tests}))
        await asyncio.to_thread(give_offline, server, person["code"])
        [given] = ok(await api.get(f"/sessions?test_taker_id={person['id']}"))["items"]
        assert given["status"] == "completed"
