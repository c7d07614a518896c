"""A touch device that notes what no page of ours may do, and checks for any screen."""

import mimetypes
import shutil

from playwright.sync_api import expect

from tests.needs import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
TABLET = {"width": 820, "height": 1180}
LANDSCAPE = {"width": 1180, "height": 820}
PHONE = {"width": 390, "height": 844}

_REPORT_POLICY_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`));
"""


class Device:
    """`faults` collects errors, CSP violations, server errors and requests to other hosts."""

    def __init__(self, chromium, url, viewport, others=(), profile=None, **options):
        self.url, self.others, self.faults = url, others, []
        options = {"locale": "en-GB", "timezone_id": "Europe/Rome", **options}
        options |= {"base_url": url, "viewport": viewport, "has_touch": True, "is_mobile": True}
        if profile:  # A browser of its own, whose storage outlives it.
            launch = chromium.browser_type.launch_persistent_context
            self.context = launch(profile, executable_path=CHROMIUM, **options)
        else:
            self.context = chromium.new_context(**options)
        self.context.add_init_script(_REPORT_POLICY_VIOLATIONS)
        self.context.on("console", self._check_message)
        self.context.on("weberror", lambda event: self.faults.append(str(event.error)))
        self.context.on("request", self._check_request)
        self.context.on("response", self._check_response)
        self.page = self.context.new_page()

    def _check_message(self, message):
        # Chromium logs every refusal and network cut. Responses are judged by their status below.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _check_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:", *self.others)):
            self.faults.append(f"request to another host: {request.url}")

    def _check_response(self, response):
        if response.status >= (500 if "/api/" in response.url else 400):
            self.faults.append(f"{response.status} from {response.url}")


def upload(page, name, content):
    """Puts a file, given as text or bytes, into the screen's file field."""
    buffer = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": mimetypes.guess_type(name)[0], "buffer": buffer}
    page.locator("input[type=file]").set_input_files(file)


def wait_for_dialogs(page):
    """One stays unseen for a moment if it expects an on-screen keyboard."""
    expect(page.locator("[style*='opacity: 0;']:has([role=dialog])")).to_have_count(0)


def check_accessibility(page):
    """Fails on any finding of axe, and on a screen that scrolls sideways."""
    wait_for_dialogs(page)
    # Evaluated, because the Content-Security-Policy would refuse a script element.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
    findings = [
        f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
        for violation in violations["violations"]
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"the page is {width} px wide"
