"""Tables in the docs that a benchmark writes."""

from tests.needs import ROOT

_BEGIN, _END = "<!-- tables -->", "<!-- end of tables -->"


def write_tables(page: str, tables: str) -> None:
    path = ROOT / "docs" / page
    before, rest = path.read_text("utf-8").split(_BEGIN)
    after = rest.split(_END)[1]
    path.write_text(f"{before}{_BEGIN}\n\n{tables.strip()}\n\n{_END}{after}", "utf-8")
