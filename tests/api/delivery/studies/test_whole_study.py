"""120 simulated people, from the roster to the export. SciPy checks the summary on that file."""

import io
import zipfile
from collections import Counter

import numpy
import pandas
import pytest
from scipy import stats

from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from tests.api.analysis.exports.files import download
from tests.api.clinic import ok, stored_session
from tests.api.delivery.studies.lab import STOP, new_lab, protocol
from tests.engine.instruments.tasks.sitting import form_of

TASKS = ("nback",)  # it has the fewest steps
PEOPLE = 120
GROUPS = {"control": "typical", "patient": "impaired"}
# By place on the roster, those who do something else at their second visit.
ABSENT, TIRED, HASTY, UNRATING, LEAVING = range(5)


@pytest.fixture
async def site(open_site, tmp_path):
    async with open_site(f"sqlite:///{tmp_path / 'study.db'}") as opened:
        yield opened


def group_of(person):
    return [*GROUPS][person % 2]


async def take_task(link, person, visit):
    habit = person if visit == 2 else None
    tablet = await link.task()
    stored = await stored_session(link.site.context, tablet.created["id"])
    form = form_of(stored.row["instrument"])
    taker = form.simulate_taker(GROUPS[group_of(person)], numpy.random.default_rng(person))
    taker.rng = numpy.random.default_rng([person, visit])  # the same ability, and other luck
    log = take(Session(form, stored.pinned.setup), taker)
    steps = [entry.step.model_dump(mode="json") for entry in log]
    if habit == HASTY:
        for trial in (trial for step in steps for trial in step.get("trials", ())):
            trial |= {"response_ms": 20} if "response_ms" in trial else {}
    await tablet.send({TIRED: [*steps[:2], STOP], UNRATING: steps[:-1]}.get(habit, steps))


async def run_study(clinic, clock):
    lab = await new_lab(clinic, protocol(*TASKS))
    rows = (f"S{n:03};Surname{n};{20 + n % 50};{group_of(n)}" for n in range(PEOPLE))
    roster = "\n".join(["Code;Surname;Age;Group", *rows])
    assert ok(await lab.upload(roster))["added"] == PEOPLE
    slips = (await lab.get("/links", limit=PEOPLE))["items"]
    for person, slip in enumerate(slips):
        link = await lab.follow(slip["links"][0]).consent()
        for _ in TASKS:
            await take_task(link, person, 1)
    clock.advance(days=8)
    for person, slip in enumerate(slips):
        link = lab.follow(slip["links"][1])
        for _ in TASKS * (person != ABSENT):
            await take_task(link, person, 2)
        if person == LEAVING:
            ok(await link.http.post("/visit/withdrawal"))
    clinic.http = clinic.site.browser(ok(await clinic.site.sign_in(clinic.email))["access_token"])
    return lab


def close(value):
    return pytest.approx(value, rel=1e-9)


def check_sample(sample, values):
    found = sample["n"], sample["mean"], sample["standard_deviation"]
    assert found == close((len(values), stats.tmean(values), stats.tstd(values)))


def check_test(test, scipys, difference, unit):
    found = test["t"], test["degrees_of_freedom"], test["p"], *test["interval"]
    assert found == close(
        (scipys.statistic, scipys.df, scipys.pvalue, *scipys.confidence_interval())
    )
    assert (test["difference"], test["d"]) == close((difference, difference / unit))


def check_forms(forms, runs):
    def paired(column):
        table = runs.pivot(index="code", columns="policy", values=column).dropna()
        return table["fixed"], table["adaptive"]

    columns = {"estimate": "score", "pleasantness": "task_pleasantness"}
    for measure in ("estimate", "standard_error", "pleasantness"):
        fixed, adaptive = paired(columns.get(measure, measure))
        check_sample(forms[measure]["fixed"], fixed)
        check_sample(forms[measure]["adaptive"], adaptive)
        change = fixed - adaptive
        test = stats.ttest_rel(fixed, adaptive)
        check_test(forms[measure]["test"], test, change.mean(), change.std())
    fixed, adaptive = paired("score")
    pearson, found = stats.pearsonr(fixed, adaptive), forms["correlation"]
    assert (found["r"], *found["interval"]) == close(
        (pearson.statistic, *pearson.confidence_interval())
    )
    assert forms["standard_deviation_ratio"] == close(adaptive.std() / fixed.std())


def check_groups(groups, runs):
    found = {(each["policy"], each["group"]): each for each in groups}
    assert len(found) == 6
    for policy, theirs in runs.groupby("policy"):
        control, patient = (theirs[theirs.group == group].score for group in GROUPS)
        for group, values in ((None, theirs.score), ("control", control), ("patient", patient)):
            check_sample(found[policy, group], values)
        squares = sum(((each - each.mean()) ** 2).sum() for each in (control, patient))
        pooled = (squares / (len(theirs) - 2)) ** 0.5
        test = stats.ttest_ind(patient, control, equal_var=False)
        check_test(found[policy, "patient"]["test"], test, patient.mean() - control.mean(), pooled)


@pytest.mark.slow
async def test_the_summary_of_a_two_visit_study_agrees_with_scipy_on_its_export(clinic, clock):
    _, clinic = await clinic.add_examiner()
    lab = await run_study(clinic, clock)
    summary = await lab.get("/summary")
    archive = zipfile.ZipFile(io.BytesIO(await download(clinic, study_id=lab.id)))
    assert not any(b"Surname" in archive.read(name) for name in archive.namelist())

    def table(name):
        return pandas.read_csv(archive.open(f"data/{name}_data.csv"))

    scores = table("description-scores")
    assert [task["instrument"] for task in summary["tasks"]] == [*TASKS]
    for task in summary["tasks"]:
        name, forms = task["instrument"], task["forms"]
        runs = scores[scores.instrument == name]
        valid = runs[runs.validity == "valid"]
        check_forms(forms, valid)
        check_groups(task["groups"], valid)
        kinds = Counter(runs.validity.replace("valid", "used"))
        at_chance = runs[runs.score_at_most.notna()]
        assert task["runs"] == {"repeated": 0, "at_chance": len(at_chance), **kinds}
        everyone = pandas.concat([valid, at_chance.assign(score=at_chance.unusable_score)])
        check_groups(task["with_chance"]["groups"], everyone)
        assert (len(runs), kinds["partial"]) == (2 * (PEOPLE - 1) - 1, 1)
        assert forms["pleasantness"]["fixed"]["n"] == forms["estimate"]["fixed"]["n"] - 1
        trials = table(f"task-{name}_description-trials").groupby("session_id").size()
        assert dict(trials) == dict(zip(runs.session_id, runs.records, strict=True))

    people = table("description-participants")
    assert (summary["participants"], summary["withdrawn"], len(people)) == (119, 1, 119)
    first_forms = Counter(zip(people.group, people[f"{TASKS[0]}_v1_policy"], strict=True))
    assert sorted(first_forms.values()) == [29, 30, 30, 30]
    second = (await lab.get("/participants"))["counts"][1]["states"]
    assert Counter(second) == Counter(done=118, due=1, withdrawn=1)
    preview = ok(await clinic.http.get("/export/preview", params={"study_id": lab.id}))
    assert (preview["sessions"], preview["partial"]) == (len(scores), len(TASKS))
