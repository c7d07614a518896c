"""`halfsplit structure`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from halfsplit_engine.cli.inputs import STRUCTURE_HELP, read_file, structure_in
from halfsplit_engine.cli.output import JsonFlag, refusals_as_errors
from halfsplit_engine.contract.errors import Refused

if TYPE_CHECKING:
    from halfsplit_engine.files.structures.named import NamedStructure

Format = Literal["csv", "matrix", "kst", "srbt", "prerequisites", "svg"]

StructureFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help=STRUCTURE_HELP)]
AnswersFile = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, help="CSV or XLSX, wide or long.")
]
Out = Annotated[Path | None, typer.Option(dir_okay=False, help="Write the structure here.")]
FormatOption = Annotated[
    Format | None, typer.Option("--format", help="Unless given, the file's extension decides.")
]

_FORMAT_OF: dict[str, Format] = {
    ".csv": "csv",
    ".txt": "matrix",
    ".kst": "kst",
    ".srbt": "srbt",
    ".svg": "svg",
}
_MOST_STATES_PRINTED = 1000

structure = typer.Typer(help="Build, convert and draw knowledge structures.", no_args_is_help=True)


@structure.command()
def show(file: StructureFile, as_json: JsonFlag = False) -> None:
    """Count a structure's states, and list the prerequisites that hold in all of them."""
    with refusals_as_errors():
        _describe(structure_in(file), as_json)


@structure.command()
def convert(
    file: StructureFile,
    out: Annotated[Path, typer.Argument(dir_okay=False)],
    file_format: FormatOption = None,
) -> None:
    """Write a structure in another format."""
    with refusals_as_errors():
        _write(structure_in(file), out, file_format, source=file)


@structure.command()
def draw(file: StructureFile, out: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Draw the prerequisite diagram as SVG."""
    convert(file, out, "svg")


@structure.command()
def iita(
    answers: AnswersFile,
    variant: Literal["minimized", "corrected", "original"] = "minimized",
    out: Out = None,
    file_format: FormatOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find prerequisites in people's answers, by inductive item tree analysis."""
    from halfsplit_engine.files.answers import read_answers
    from halfsplit_engine.files.structures.named import NamedStructure, naming
    from halfsplit_engine.kst.item_tree import item_tree_analysis
    from halfsplit_engine.kst.relations import space_of

    with refusals_as_errors():
        given = read_file(answers, read_answers)
        counts = given.counts.astype(float)
        candidates = item_tree_analysis(given.right_wrong(), given.items, counts, variant)
        best = min(candidates, key=lambda candidate: candidate.difference)
        with naming(given.items):
            named = NamedStructure(given.items, space_of(best.relation), "relation")
        _write(named, out, file_format, source=answers)
        _describe(named, as_json, error_rate=best.error_rate, difference=best.difference)


@structure.command()
def k_states(
    answers: AnswersFile,
    states: Annotated[
        int | None, typer.Option(min=2, max=200, help="Unless given, the answers decide how many.")
    ] = None,
    out: Out = None,
    file_format: FormatOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find states in people's answers, by k-states clustering."""
    from halfsplit_engine.files.answers import read_answers
    from halfsplit_engine.files.structures.named import NamedStructure, check_item_count
    from halfsplit_engine.kst import k_states as clustering

    with refusals_as_errors():
        given = read_file(answers, read_answers)
        check_item_count(len(given.items))
        found = clustering.k_states(given.right_wrong(), given.counts.astype(float), states)
        named = NamedStructure(given.items, found, "states")
        _write(named, out, file_format, source=answers)
        _describe(named, as_json)


@structure.command()
def goal_space(
    moves: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A move a row: `from` and `to`.")
    ],
    goal: Annotated[str, typer.Option(help="The position that solves every problem.")],
    out: Out = None,
    file_format: FormatOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Build the space of a puzzle's problems from its legal moves."""
    from halfsplit_engine.files.structures.sheets import read_goal_space

    with refusals_as_errors():
        named = read_file(moves, lambda data: read_goal_space(data, goal))
        _write(named, out, file_format, source=moves)
        _describe(named, as_json)


def _write(
    named: "NamedStructure", out: Path | None, file_format: Format | None, source: Path
) -> None:
    from halfsplit_engine.files.structures import write_structure
    from halfsplit_engine.files.structures.drawing import draw_structure

    if out is None:
        return
    if out.exists() and out.samefile(source):
        raise Refused("bad_option", f"{out} is the file being read. Write to another.")
    if (chosen := file_format or _FORMAT_OF.get(out.suffix.lower())) is None:
        raise Refused("bad_option", f"Give --format, or end the name in {', '.join(_FORMAT_OF)}.")
    data = draw_structure(named).encode() if chosen == "svg" else write_structure(named, chosen)
    try:
        out.write_bytes(data)
    except OSError as error:
        raise Refused("cannot_write", f"{out} cannot be written: {error.strerror}.") from error


def _describe(named: "NamedStructure", as_json: bool, **figures: float) -> None:
    from halfsplit_engine.kst.relations import direct
    from halfsplit_engine.kst.structure import items_of

    names, count, required = named.items, named.structure.state_count, named.structure.required()
    links = direct(required) | (required & required.T)
    needs = {
        name: [names[needed] for needed in items_of(links[:, item]) if needed != item]
        for item, name in enumerate(names)
    }
    if as_json:
        facts: dict[str, Any] = {"items": names, "state_count": count, "prerequisites": needs}
        if count <= _MOST_STATES_PRINTED:
            states = sorted(map(items_of, named.structure.matrix()), key=lambda s: (len(s), s))
            facts["states"] = [[names[item] for item in state] for state in states]
        typer.echo(json.dumps({"source": named.source, **facts, **figures}, indent=2))
        return
    typer.echo(f"Items: {len(names):,}. States: {count:,}. Source: {named.source}.")
    for name, value in figures.items():
        typer.echo(f"{name.replace('_', ' ').capitalize()}: {value:.3f}")
    for name, needed in needs.items():
        if needed:
            typer.echo(f"{name} needs {', '.join(needed)}")
