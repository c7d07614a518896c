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
    context: typer.Context,
    instrument: Annotated[
        str, typer.Argument(help="Such as tower, or a file of questions or item parameters.")
    ],
    form: Annotated[str | None, typer.Option(help="The oldest ages' unless given.")] = None,
    policy: Annotated[str | None, typer.Option(help="Each of them unless given.")] = None,
    population: Annotated[str | None, typer.Option(help="Each of them unless given.")] = None,
    people: Annotated[
        int | None,
        typer.Option(min=1, max=1_000_000, help="In each row: 200, or 1,000 for a file."),
    ] = None,
    seed: Seed = 1,
    options: Annotated[str, typer.Option(help="Session options, as a JSON object.")] = "{}",
    plot: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Draw a task's or a file's figures by ability here."),
    ] = None,
    settings: Annotated[str, typer.Option(help="A file's quiz settings, as a JSON object.")] = "{}",
    compare: Annotated[str | None, typer.Option(help="Changes to them, to run as well.")] = None,
    reading: Annotated[str, typer.Option(help="As for `halfsplit bank check`.")] = "{}",
    as_json: JsonFlag = False,
) -> None:
    """Test simulated people, and show how long the test is and how often it errs."""
    if (file := Path(instrument)).suffix or len(file.parts) > 1:
        from halfsplit_engine.cli.simulate_file import simulate_file

        with refusals_as_errors():
            if not file.is_file():
                raise Refused("no_file", f"There is no file {file}.")
            if form or options != "{}":
                raise Refused("bad_option", "A file takes --settings, and no --form or --options.")
            own = _json_object(settings, "--settings") | ({"policy": policy} if policy else {})
            designs = [own, *([own | _json_object(compare, "--compare")] if compare else [])]
            contents = context.obj(file, reading, designs)
            simulate_file(file, contents, population, people or 1000, seed, plot, as_json)
        return

    from halfsplit_engine.cli.precision_plot import check_plot, plot_precision
    from halfsplit_engine.cli.simulate_cells import measure_cells
    from halfsplit_engine.instruments.registry import find_instrument
    from halfsplit_engine.sessions import simulation

    people = people or 200
    with refusals_as_errors():
        if compare or settings != "{}" or reading != "{}":
            raise Refused("bad_option", "--settings, --compare and --reading are for a file.")
        chosen = find_instrument(instrument)
        definition = chosen.define(form or chosen.simulated_forms[-1])
        compiled, given = chosen.compile(definition), _json_object(options, "--options")
        policies = [policy] if policy else [*chosen.policies, *simulation.baselines(compiled)]
        cells = list(product(policies, [population] if population else chosen.populations))
        if plot and chosen.family != "task":
            raise Refused(
                "bad_option", "--plot is for the cognitive tasks, such as cpt, or a file."
            )
        if plot:
            check_plot(plot)
        progress = Console(stderr=True)
        measured = track(
            measure_cells(definition, cells, people, seed, given),
            "Simulating",
            total=len(cells),
            console=progress,
            transient=True,
            disable=not progress.is_terminal,
        )
        measures = dict(zip(cells, measured, strict=True))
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


def _json_object(text: str, option: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refused("bad_option", f"{option} is not JSON: {error}.") from error
    if not isinstance(value, dict):
        raise Refused("bad_option", f'{option} takes an object, such as {{"name": "value"}}.')
    return value
