"""A made-up questionnaire on an in-process API, and someone who fills it in."""

from tests.api.clinic import ok
from tests.api.school import add_bank
from tests.engine.instruments.questionnaire.answering import reply

SHEET = """\
code,question,kind,options,scale,reversed,optional,flag,show_if,matrix,heading,low,high,parent
noise,Noise bothers me.,rating,"0, Never | 1, Sometimes | 2, Often",Noise,,,,,m,This week,,,Noise bothers her.
calm,I can <b>settle</b> down.,rating,,Noise,yes,,,,m,,,,
unsafe,I feel unsafe.,rating,,Noise,,,Often,,m,,,,
where,Where is it loud?,checklist,"a, Home | b, School",,,,,[noise] > 0,,,,,
hours,How many hours a day?,number,,,,,,[where(a)] = 1,,,0,24,
loud,How loud is it?,slider,Silent | Deafening,,,yes,,,,,0,100,
more,Anything else?,free_text,,,,yes,,,,,,,
"""  # noqa: E501
QUIET = {"noise": 0, "calm": 2, "unsafe": 0}
LOUD = {"noise": 2, "calm": 1, "unsafe": 2, "where": [0], "hours": {"number": 2.5}}
BANDS = [{"start": 0, "label": "Little"}, {"start": 4, "label": "Much"}]
SETTINGS = {"respondents": ["self", "parent"], "scales": [{"name": "Noise", "bands": BANDS}]}


async def add_questionnaire(clinic, file=SHEET, publish=True, **own):
    own = SETTINGS | own if file is SHEET else own
    bank = await add_bank(clinic, file, publish, questionnaire=own)
    items = ok(await clinic.http.get(f"{bank['path']}/questions", params={"limit": 200}))["items"]
    return bank | {"items": {it["question"]["code"]: it["question"] for it in items}}


async def fill_in(tablet, bank, given, then="next"):
    """`given` is by code. Anything but `next` answers one page alone."""
    by_id = {item["id"]: given[code] for code, item in bank["items"].items() if code in given}
    state = await tablet.next_item()
    while item := state["item"]:
        shown = (it["id"] for it in item["questionnaire"]["items"])
        page = {"replies": [reply(it, by_id[it]) for it in shown if it in by_id], "then": then}
        step = {"elapsed_ms": state["elapsed_ms"] + 5000, "page": page}
        state = ok(await tablet.put(state["seq"], step))["next"]
        if then != "next":
            break
    return tablet


async def answered(clinic, bank, given, taker=None, then="next", **options):
    tablet = await clinic.start(taker, instrument=bank["instrument"], options=options)
    return await fill_in(tablet, bank, given, then)


async def report_of(clinic, tablet, **query):
    return ok(await clinic.http.get(f"{tablet.path}/report", params=query))
