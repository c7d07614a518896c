"""`halfsplit simulate`."""

import json
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from halfsplit_engine.cli.output import JsonFlag, Seed, print_table, refusals_as_errors
from halfsplit_engine.contract.errors import Refused


def simulate(
    instrument: Annotated[str, typer.Argument(help="Such as tower.")],
    form: Annotated[str | None, typer.Option(help="The oldest ages' unless given.")] = None,
    policy: Annotated[str | None, typer.Option(help="Each of them unless given.")] = None,
    population: Annotated[str | None, typer.Option(help="Each of them unless given.")] = None,
    people: Annotated[int, typer.Option(min=1, max=1_000_000, help="In each row.")] = 200,
    seed: Seed = 1,
    options: Annotated[str, typer.Option(help="Session options, as a JSON object.")] = "{}",
    plot: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Draw a task's standard error by ability in this file."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Test simulated people, and show how long the test is and how often it errs."""
    from halfsplit_engine.cli.precision_plot import check_plot, plot_precision
    from halfsplit_engine.instruments.registry import find_instrument
    from halfsplit_engine.sessions import simulation

    with refusals_as_errors():
        chosen = find_instrument(instrument)
        definition = chosen.define(form or chosen.simulated_forms[-1])
        compiled, settings = chosen.compile(definition), _json_object(options)
        policies = [policy] if policy else [*chosen.policies, *simulation.baselines(compiled)]
        cells = list(product(policies, [population] if population else chosen.populations))
        if plot:
            check_plot(plot, chosen.family)
        progress = Console(stderr=True)
        measures = {
            cell: simulation.measure_people(chosen, compiled, *cell, people, seed, settings)
            for cell in track(
                cells,
                "Simulating",
                console=progress,
                transient=True,
                disable=not progress.is_terminal,
            )
        }
    rows: list[dict[str, Any]] = [
        {"policy": rule, "population": group} | chosen.summarise(measured)
        for (rule, group), measured in measures.items()
    ]
    title = f"{instrument}, form {definition.form}: {people} simulated people a row"
    if as_json:
        run = {"instrument": instrument, "form": definition.form, "people": people, "seed": seed}
        only_row = rows[0] if len(rows) == 1 else {}
        typer.echo(json.dumps(run | only_row | {"rows": rows}, indent=2))
    else:
        print_table(title, rows)
    if plot:
        with refusals_as_errors():
            plot_precision(plot, instrument, measures)


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refused("bad_option", f"--options is not JSON: {error}.") from error
    if not isinstance(value, dict):
        raise Refused("bad_option", '--options takes an object, such as {"planning": "interim"}.')
    return value
