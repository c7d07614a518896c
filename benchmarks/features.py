"""Each feature through each way in, on a small installation and on a large one.

python -m benchmarks.features [sqlite|postgres]

Each is timed once, on the clock, as its user would first meet it, and a screen with the loading of
the whole page. It prints a Markdown table.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

import halfsplit_engine
from benchmarks.cloned_records import OWNER, installation
from tests.api.delivery.studies.lab import protocol
from tests.api.school import sums
from tests.browser.devices import CHROMIUM, TABLET, Device
from tests.browser.pages.examiner import SignInPage
from tests.servers import HALFSPLIT

WAYS = ("Screen", "REST", "Command", "Python")
_UNTIL_DRAWN = """async () => {
  const giveUpAt = performance.now() + 60000;
  while (!document.querySelector("h1") || document.querySelector("[class*=loading]")) {
    if (performance.now() > giveUpAt) throw new Error("The screen did not load.");
    await new Promise(requestAnimationFrame);
  }
}"""


@dataclass
class Size:
    tests: int  # of one person
    sessions: int
    questions: int
    answers: tuple[int, int]  # people by items
    pupils: int
    participants: int


SIZES = Size(2, 200, 60, (300, 20), 25, 40), Size(12, 12_000, 7_000, (7_000, 70), 400, 5_000)
TESTS = ("tower", "matrices", "sternberg", "sopt", "cpt", "nback")


class Timing:
    def __init__(self, site, page, folder, times):
        self.site, self.page, self.folder, self.times = site, page, folder, times

    @contextmanager
    def of(self, feature, way):
        began = time.perf_counter()
        yield
        self.times[feature][way].append(time.perf_counter() - began)

    def post(self, path, **request):
        return self.site.http.post(path, **request).raise_for_status().json()

    def rest(self, feature, path, method="GET", screen=None, **request):
        with self.of(feature, "REST"):
            reply = self.site.http.request(method, path, **request)
        assert reply.is_success, reply.text
        if screen:
            with self.of(feature, "Screen"):
                self.page.goto(screen)
                self.page.evaluate(_UNTIL_DRAWN)
        return reply

    def command(self, feature, *arguments, stdin=None):
        with self.of(feature, "Command"):
            command, env = [*HALFSPLIT, *map(str, arguments)], self.site.process.env
            subprocess.run(command, env=env, input=stdin, check=True, stdout=subprocess.PIPE)

    def file(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name


def clinic(timing, size):
    site, rest = timing.site, timing.rest
    person = timing.post("/test-takers", json={"age_years": 30})["id"]
    taken = [site.take(name, test_taker_id=person) for name in (TESTS * 2)[: size.tests]]
    others = [site.take(name, number) for number in (2, 3, 4) for name in TESTS[:2]]
    site.clone(others, size.sessions)
    path, session = f"/test-takers/{person}", f"/sessions/{taken[0]}"
    rest("Today", "/today", screen="/today")
    rest("List of sessions", "/sessions", screen="/sessions")
    rest("Search for a code", "/test-takers?search=P-00007")
    rest("Start a test", "/sessions", "POST", json={"test_taker_id": person, "instrument": "plt"})
    rest("One test's report", f"{session}/report", screen=f"{session}/report")
    rest("The same as a PDF", f"{session}/report.pdf")
    rest("The same as FHIR", f"{session}/fhir")
    rest("A person's history", f"{path}/history", screen=path)
    sitting = timing.post("/sittings", json={"test_taker_id": person, "session_ids": taken})
    sitting = f"/sittings/{sitting['id']}"
    rest("A battery's draft report", f"{sitting}/report?audience=referrer", screen=sitting)
    rest("Its technical PDF", f"{sitting}/report.pdf")
    rest("Its Word file", f"{sitting}/report.docx?audience=referrer")
    tablet = timing.post("/tablets", json={"name": "Ward"})["id"]
    tests = [{"instrument": name} for name in TESTS[: size.tests]]
    rest("Pack it for a tablet", f"/tablets/{tablet}/blank-places", "POST", json={"tests": tests})
    norms = {"score": {"instrument": "tower", "form": "14+"}, "group": {}}
    rest("Preview local norms", "/local-norms-preview", "POST", json=norms)
    for kind in ("csv", "xlsx"):
        rest(f"Export the matrices, {kind.upper()}", f"/export?instrument=matrices&format={kind}")
    rest("A person's own data", f"{path}/export")
    rest("Erase a person", path, "DELETE")


def bank(timing, size):
    rest, questions = timing.rest, sums(size.questions)
    path = f"/banks/{timing.post('/banks', json={'title': 'Sums'})['id']}"
    rest("Read a file of questions", f"{path}/imports", "POST", content=questions)
    file = timing.file("questions.csv", questions)
    timing.command("Read a file of questions", "bank", "check", file)
    rest("List a bank's questions", f"{path}/questions", screen=path)
    rest("Publish a bank", f"{path}/versions", "POST")
    rest("Export it as Moodle XML", f"{path}/export?format=moodle_xml")
    timing.command("Simulate 1,000 people on it", "simulate", file)


def calibration(timing, size):
    (people, items), rng, feature = size.answers, np.random.default_rng(7), "Fit a 2PL"
    gaps = rng.normal(size=(people, 1)) - rng.normal(size=items)
    table = (rng.uniform(0.7, 2, items) * gaps > rng.logistic(size=gaps.shape)).astype(int)
    path = f"/banks/{timing.post('/banks', json={'title': 'Fitted'})['id']}"
    timing.post(f"{path}/imports", content=sums(items))
    quiz = timing.post(f"{path}/versions")["instrument"]
    listed = timing.site.http.get(f"{path}/questions?limit=100").json()["items"]
    rows = [["person", *(it["question"]["id"] for it in listed)]]
    rows += ([f"P{number}", *map(str, row)] for number, row in enumerate(table))
    answers = "\n".join(map(",".join, rows))
    with timing.of(feature, "REST"):
        fit = timing.post(f"/calibration-uploads?instrument={quiz}&model=2pl", content=answers)
        while fit["status"] in ("queued", "running"):
            time.sleep(0.05)
            fit = timing.site.http.get(f"/calibrations/{fit['id']}").json()
    assert fit["status"] == "done", fit
    timing.command(feature, "calibrate", "2pl", timing.file("answers.csv", answers))
    with timing.of(feature, "Python"):
        halfsplit_engine.calibrate("2pl", table.astype(float))


def school(timing, size):
    rest, quiz = timing.rest, timing.post("/starter-banks", json={"language": "en"})
    path = f"/classes/{timing.post('/classes', json={'name': '7B'})['id']}"
    names = "\n".join(f"Pupil {number}" for number in range(size.pupils))
    rest("Import a class list", f"{path}/class-list", "POST", content=names)
    terms = {"bank_id": quiz["id"], "mode": "exam"}
    exams = [timing.post(f"{path}/assignments", json=terms)["id"] for _ in range(10)]
    pupils = [it["id"] for it in timing.site.http.get(f"{path}/pupils").json()]
    timing.site.clone_attempts(timing.site.take(quiz["instrument"]), exams, pupils)
    results = f"{path}/assignments/{exams[0]}/results"
    rest("An exam's results", results, screen=f"{path}/results/{exams[0]}")
    rest("A term of ten exams", f"{path}/term", screen=f"{path}/term")
    rest("Its gradebook", f"{path}/gradebook?layout=wide&format=xlsx")


def study(timing, size):
    rest, design = timing.rest, protocol("sternberg")
    study_id = timing.post("/studies", json={"title": "Memory", "protocol": design})["id"]
    rows = (f"S{n},30,{'AB'[n % 2]}" for n in range(size.participants))
    path, roster = f"/studies/{study_id}", "\n".join(["code,age,group", *rows])
    rest("Import a roster", f"{path}/roster", "POST", content=roster)
    runs = [timing.site.take("sternberg", policy=policy) for policy in ("fixed", "adaptive")]
    timing.site.clone_runs(runs, study_id)
    rest("A study's participants", f"{path}/participants", screen=path)
    summary = rest("Its summary, two runs each", f"{path}/summary", screen=f"{path}/summary")
    assert summary.json()["tasks"][0]["runs"]["used"] == 2 * size.participants


def upkeep(timing, size):
    timing.rest("The audit log", "/audit", screen="/audit")
    backup, passphrase = timing.folder / "backup", b"a long test passphrase"
    timing.command("Back up everything", "backup", backup, "--passphrase-stdin", stdin=passphrase)


def main(kind="sqlite"):
    times = defaultdict(lambda: defaultdict(list))
    for size in SIZES:
        with (
            installation(kind, "admin") as site,
            tempfile.TemporaryDirectory() as folder,
            sync_playwright() as playwright,
        ):
            chromium = playwright.chromium.launch(executable_path=CHROMIUM)
            page = Device(chromium, site.process.url, TABLET).page
            page.goto("/")
            SignInPage(page).sign_in(OWNER)
            expect(page.get_by_role("link", name="Halfsplit")).to_be_visible(timeout=60_000)
            for part in (clinic, bank, calibration, school, study, upkeep):
                part(Timing(site, page, Path(folder), times), size)
    print(f"| Feature | {' | '.join(WAYS)} |\n|---|{'--:|' * len(WAYS)}")
    for feature, by_way in times.items():
        cells = (" / ".join(f"{seconds:.2f}" for seconds in by_way[way]) for way in WAYS)
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
