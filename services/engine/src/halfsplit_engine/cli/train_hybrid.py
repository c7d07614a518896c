"""`halfsplit train-hybrid`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsplit_engine.cli.output import JsonFlag, Seed, print_table, refusals_as_errors
from halfsplit_engine.contract.errors import Refused

if TYPE_CHECKING:
    from halfsplit_engine.contract.instruments.quiz.hybrid import HeldOutComparison

_FILE_HELP = (
    "CSV or XLSX of 1 (right), 0 (wrong) or empty. Either a row a person and a column a question, "
    "or the columns person, question and correct, with a row an answer in the order asked."
)


def train_hybrid(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help=_FILE_HELP)],
    output: Annotated[
        Path | None, typer.Option(dir_okay=False, help="For the network, if it is enabled.")
    ] = None,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train the quiz's network, and compare it with Rasch and the 2PL on held-out people."""
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    from halfsplit_engine.files.answers import read_answers
    from halfsplit_engine.instruments.quiz.networks import train_network

    with refusals_as_errors(), threadpool_limits(1):
        if output and not output.parent.is_dir():
            raise Refused("no_folder", f"There is no folder {output.parent}.")
        if output and output.resolve() == file.resolve():
            raise Refused("same_file", "The output would replace the answers. Name another file.")
        result = train_network(read_answers(file.read_bytes()).answers(), seed)
        if result.comparison is None:
            raise Refused(
                "too_few_people",
                f"Training needs {result.people_needed} people who each answered "
                f"{result.answers_needed} commonly asked questions. This file has {result.people}.",
            )
    if output and result.network:
        output.write_text(result.network.model_dump_json())
    if as_json:
        typer.echo(result.model_dump_json(indent=2, exclude={"network"}))
    else:
        _print_comparison(result.comparison)
        typer.echo("Enabled: it beats Rasch." if result.enabled else "Not enabled: no clear gain.")


def _print_comparison(found: "HeldOutComparison") -> None:
    losses = {"Rasch": found.rasch, "2PL": found.two_pl, "hybrid": found.hybrid}
    typer.echo(f"{found.people} held-out people, after {found.answers_seen} answers")
    print_table("", [{"model": name, "log-loss": f"{loss:.4f}"} for name, loss in losses.items()])
    typer.echo(f"Gain over Rasch: {found.gain:.4f} (SE {found.gain_standard_error:.4f})")
    if found.choice_gain is not None:
        error = found.choice_gain_standard_error
        typer.echo(
            f"Gain from its own choice of questions: {found.choice_gain:.4f} (SE {error:.4f})"
        )
