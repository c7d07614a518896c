"""`halfsplit simulate FILE`."""

from pathlib import Path

import typer
from rich.console import Console
from rich.progress import Progress

from halfsplit_engine.cli.output import print_table
from halfsplit_engine.cli.precision_plot import LABELS, check_plot, plot_designs
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.instruments.quiz.design import MAX_SIMULATED, Accuracy, Crowd
from halfsplit_engine.instruments.quiz.rehearsal import simulate_designs
from halfsplit_engine.instruments.quiz.simulated import POPULATIONS


def _row(figures: Accuracy) -> dict[str, float]:
    return figures.model_dump(include=set(Accuracy.model_fields), exclude_none=True)


def simulate_file(
    file: Path,
    contents: list[JsonObject],
    population: str | None,
    people: int,
    seed: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    of_one_ability = [name for name, (*_, by_topic) in POPULATIONS.items() if not by_topic]
    check_choice("population", population := population or "typical", of_one_ability)
    if people > MAX_SIMULATED:
        raise Refused("bad_option", f"A file takes up to {MAX_SIMULATED:,} people.")
    if plot:
        check_plot(plot)
    (mean, sd, _), console = POPULATIONS[population], Console(stderr=True)
    crowd = Crowd(people=people, mean=mean, sd=sd, seed=seed % 2**31)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Simulating", total=1)
        result = simulate_designs(contents, crowd, lambda it: progress.update(task, completed=it))
    if as_json:
        typer.echo(result.model_dump_json(indent=2))
    for label, design in zip(LABELS, () if as_json else result.designs, strict=False):
        rows: list[dict[str, str | float]] = [
            {"ability": f"{band.ability:+.1f}", **_row(band)} for band in design.by_ability
        ]
        title = f"{file.name}, {label}: {design.model}, {population} people"
        print_table(title, [*rows, {"ability": "all", **_row(design)}])
        most = ", ".join(f"{it.label} {it.exposure:.0%}" for it in design.questions[:5])
        typer.echo(f"Most asked: {most}. Never asked: {design.never_asked}.\n")
    if plot:
        plot_designs(plot, result.designs)
