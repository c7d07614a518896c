"""How the engine's commands print figures and refusals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from halfsplit_engine.contract.errors import Refused

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same figures.")]


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        typer.echo(f"Error: {refusal}", err=True)
        raise typer.Exit(1) from refusal


def print_table(title: str, rows: Sequence[Mapping[str, str | float]]) -> None:
    table = Table(
        title=Text(title),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
        show_edge=False,
    )
    for name, value in rows[0].items():
        justify_left = isinstance(value, str)
        table.add_column(name.replace("_", "\n"), justify="left" if justify_left else "right")
    for row in rows:
        table.add_row(
            *(
                Text(f"{cell:.3f}" if isinstance(cell, float) else str(cell))
                for cell in row.values()
            )
        )
    Console(width=1000).print(table)  # a terminal may wrap a line, but no figure is cut short
