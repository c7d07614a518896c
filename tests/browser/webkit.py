"""WebKitGTK on a display of its own, through plain WebDriver. It has Safari's engine, and no touch.

Time is real here, so a test waits for what it expects and assumes nothing about speed.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from tests.needs import need

ENTER = "\ue007"
PATIENCE_SECONDS = 45
_FIND = """
const [selector, name] = arguments;
const label = (it) => (it.getAttribute("aria-label") ?? it.textContent).trim();
const usable = (it) => it.getClientRects().length && !it.closest("[inert], :disabled");
const candidates = [...document.querySelectorAll(selector)];
return candidates.find((it) => usable(it) && label(it).startsWith(name));
"""


class WebKit:
    def __init__(self, client):
        self._client = client

    def _post(self, path, **body):
        reply = self._client.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self._post("/url", url=url)

    def forward(self):
        self._post("/forward")

    def run(self, script, *arguments):
        return self._post("/execute/sync", script=script, args=arguments)

    def until(self, script, *arguments):
        """The script's first true result. It may fail while one page gives way to another."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(AssertionError):
                if found := self.run(script, *arguments):
                    return found
            time.sleep(0.1)
        shown = self.run("return document.body.innerText")
        raise AssertionError(f"Waited for {arguments or script}, but the page says: {shown}")

    def find(self, selector, name=""):
        """An element that takes input, by the start of its label or text."""
        return self.until(_FIND, selector, name)

    def click(self, name, selector="button", above_middle=0):
        """`above_middle` is a share of the element's height."""
        element = self.find(selector, name)
        reveal = "arguments[0].scrollIntoView({block: 'nearest'}); return arguments[0].offsetHeight"
        rise = round(above_middle * self.run(reveal, element))
        move = {"type": "pointerMove", "origin": element, "x": 0, "y": -rise}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._post(
            "/actions", actions=[{"type": "pointer", "id": "mouse", "actions": [move, *press]}]
        )

    def type(self, keys):
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._post("/actions", actions=[{"type": "key", "id": "keyboard", "actions": presses}])


@contextmanager
def _running(command, **options):
    """In a process group of its own, so that the browser's helpers end with it."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _wait_until_up(client, driver):
    while driver.poll() is None:
        with suppress(httpx.ConnectError):
            return client.get("/status").raise_for_status()
        time.sleep(0.05)
    raise AssertionError(f"WebKitWebDriver ended with status {driver.returncode}")


@contextmanager
def open_webkit(folder):
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"), None)
    present = browser and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")
    need(present, "WebKit (Debian's webkit2gtk-driver and xvfb)")
    with ExitStack() as stack:
        log = stack.enter_context((folder / "webkit.log").open("w"))
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
        screen = stack.enter_context(_running(xvfb, stdout=subprocess.PIPE, stderr=log, text=True))
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not re.search("_proxy$|^wayland_", name, re.IGNORECASE)
        }
        env = inherited | {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "HOME": str(folder),
            "LANGUAGE": "en",
            # Without a graphics card, compositing costs more than all the rest.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        port = _free_port()
        command = ["WebKitWebDriver", f"--port={port}"]
        driver = stack.enter_context(_running(command, env=env, stdout=log, stderr=log))
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=180, trust_env=False)
        stack.enter_context(client)
        _wait_until_up(client, driver)
        options = {"binary": str(browser), "args": ["--automation", "--geometry=1180x920"]}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
        session = client.post("/session", json=wanted).raise_for_status().json()["value"]
        client.base_url = client.base_url.join(f"/session/{session['sessionId']}")
        yield WebKit(client)
