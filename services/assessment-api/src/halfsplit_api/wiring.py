"""The one module that imports the engine's and reporting's code, each only when it is needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from fastapi import FastAPI
    from typer import Typer

    from halfsplit_engine.contract.definitions import Definition, Setup
    from halfsplit_engine.contract.service import SessionEngine
    from halfsplit_engine.contract.steps import Step

Internal = Literal["engine", "reporting"]


def internal_app(service: Internal, service_token: str) -> "FastAPI":
    if service == "engine":
        from halfsplit_engine.service import app as engine

        return engine.create_app(service_token)
    from halfsplit_reporting import app as reporting

    return reporting.create_app(service_token)


def session_engine() -> "SessionEngine":
    from halfsplit_engine.sessions.engine import Engine

    return Engine()


def engine_commands() -> "Typer":
    from halfsplit_engine.cli import commands

    return commands


def populations(instrument: str) -> Sequence[str]:
    from halfsplit_engine.instruments.registry import INSTRUMENTS

    return INSTRUMENTS[instrument].populations


def simulated_steps(
    definition: "Definition", setup: "Setup", population: str, person_seed: int, occasion: int = 0
) -> "list[Step]":
    from halfsplit_engine.sessions import simulation

    return simulation.simulated_steps(definition, setup, population, person_seed, occasion)
