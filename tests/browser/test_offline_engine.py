"""The engine under Pyodide gives CPython's items. `make bench ARGS=tablet` compares 100 of each."""

from benchmarks import tablet_engine


def test_every_item_and_printed_score_agrees_with_cpython(records, open_device):
    page = open_device(records.url).page
    page.goto("/run")
    tablet_engine.start_engine(page)
    for name, forms in tablet_engine.definitions().items():
        found = tablet_engine.compare(page, forms, sessions=6)
        assert found.steps >= 12 and found.differing == [], name
