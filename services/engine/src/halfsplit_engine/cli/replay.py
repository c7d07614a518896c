"""`halfsplit replay`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from halfsplit_engine.cli.inputs import STRUCTURE_HELP, fit_in, read_file, structure_in
from halfsplit_engine.cli.output import JsonFlag, Seed, print_table, refusals_as_errors
from halfsplit_engine.contract.errors import Refused

if TYPE_CHECKING:
    from halfsplit_engine.kst.likelihood import Likelihood
    from halfsplit_engine.kst.structure import Structure

_RATES_HELP = "One rate (0.1 unless given), or one for each item in order, joined by commas."


def replay(
    answers: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="CSV or XLSX, wide or long.")
    ],
    structure: Annotated[Path, typer.Option(exists=True, dir_okay=False, help=STRUCTURE_HELP)],
    calibration: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A blim or mixture fit, as JSON."),
    ] = None,
    slip: Annotated[str | None, typer.Option(help=_RATES_HELP)] = None,
    guess: Annotated[str | None, typer.Option(help=_RATES_HELP)] = None,
    error_limit: Annotated[
        float, typer.Option(min=0, help="`default` stops below this many expected errors.")
    ] = 0.8,
    seed: Seed = 1,
    as_json: JsonFlag = False,
) -> None:
    """Replay real answers adaptively, and show items saved and agreement with the full test."""
    import numpy as np

    from halfsplit_engine.calibration.knowledge import matched, prior_in, rates_in
    from halfsplit_engine.calibration.mixture import mixture_in
    from halfsplit_engine.files.answers import read_answers
    from halfsplit_engine.instruments.shared.mixture_model import STRUCTURED, start_mixture
    from halfsplit_engine.instruments.shared.mixture_model import answers as answers_at
    from halfsplit_engine.kst import policies
    from halfsplit_engine.kst import replay as replaying
    from halfsplit_engine.kst.blim import Blim
    from halfsplit_engine.kst.fitting.sample import Sample

    with refusals_as_errors():
        given = read_file(answers, read_answers)
        named, scores = matched(structure_in(structure), given)
        prior = uniform = _uniform(named.structure)
        mixture = STRUCTURED
        if calibration is None:
            rates = Blim(
                np.array(_rates("--slip", slip, len(named.items))),
                np.array(_rates("--guess", guess, len(named.items))),
            )
        elif slip or guess:
            raise Refused("bad_option", "A calibration has its own slips and guesses.")
        else:
            fitted = fit_in(calibration)
            rates, prior = rates_in(fitted, named.items), prior_in(fitted, named)
            mixture = mixture_in(fitted, named.items)
    attempts, ids, responses = Sample.of_scores(scores).attempts(), named.items, answers_at(rates)
    counts, people = given.counts.astype(float), int(given.counts.sum())
    compared = {
        "default": policies.default_policy(
            start_mixture(mixture, ids, prior, responses), error_limit
        ),
        "paper": policies.paper_policy(start_mixture(STRUCTURED, ids, uniform, responses)),
    }
    rows: list[dict[str, Any]] = [
        {"policy": name} | asdict(replaying.replay(policy, attempts, seed, counts))
        for name, policy in compared.items()
    ]
    if as_json:
        typer.echo(json.dumps({"people": people, "rows": rows}, indent=2))
    else:
        print_table(f"{people} people, replayed adaptively", rows)


def _uniform(structure: "Structure") -> "Likelihood":
    from halfsplit_engine.kst.dense import DenseLikelihood
    from halfsplit_engine.kst.diagram import Diagram
    from halfsplit_engine.kst.factored import DiagramLikelihood
    from halfsplit_engine.kst.priors import uniform_prior
    from halfsplit_engine.kst.structure import StateList

    if isinstance(structure, Diagram):
        return DiagramLikelihood(uniform_prior(structure))
    return DenseLikelihood(StateList(structure.matrix()))


def _rates(option: str, text: str | None, items: int) -> list[float]:
    try:
        rates = [float(part) for part in (text or "0.1").split(",")]
    except ValueError as error:
        raise Refused("bad_option", f"{option} takes numbers such as 0.1: {error}.") from error
    if len(rates) not in (1, items) or not all(0 < rate < 1 for rate in rates):
        raise Refused("bad_option", f"{option} takes 1 or {items} numbers between 0 and 1.")
    return rates * (items // len(rates))
