import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from halfsplit_engine.cli import commands
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files.structures import read_structure, write_structure
from halfsplit_engine.files.structures.drawing import draw_structure
from halfsplit_engine.kit.graph_drawing import lay_out
from halfsplit_engine.kit.spreadsheets import write_xlsx

FORK = {"", "a", "ab", "ac", "abc"}
SVG = "{http://www.w3.org/2000/svg}"


def read(text, name=""):
    return read_structure(text.encode() if isinstance(text, str) else text, name)


def states(named):
    return {
        "".join(sorted(item for item, held in zip(named.items, row, strict=True) if held))
        for row in named.structure.matrix()
    }


def run(*arguments):
    return CliRunner().invoke(commands, ["structure", *map(str, arguments)])


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n0,0,0\n1,0,0\n1,1,0\n1,0,1\n1,1,1\n1,1,1\n",
        '"","a","b","c"\n"000",0,0,0\n"100",1,0,0\n"110",1,1,0\n"101",1,0,1\n"111",1,1,1\n',
        "000\n100\n110\n101\n111\n",
        "3\r\n5\r\n000\r\n100\r\n110\r\n101\r\n111",
        "#SRBT v2.0 space ASCII by hand\n3\n5\n# a remark\n000\n100\n110\n101\n111\n\n",
        "#SRBT v2.0 basis\n3\n3\n100\n210\n201\n",
        "3\n3\n100\n210\n201\n",
        "#SRBT v2.0 relation\n3\n111\n010\n001\n",
        "item,prerequisites\na,\nb,a\nc,a\n",
        "Fractions\n\nQuestion;Prerequisites;Note\na;-;x\n;;\nb;A;\nc; a ;\n",
        "item,x,y,z\na,1,0,0\nb,1,1,0\nc,x,,x\n",
        "item,skills\na,add\nb,Add,carry\nc,add; borrow\n",
        write_xlsx([["item", "prerequisites"], ["a", None], ["b", "a"], ["c", "a"]]),
    ],
    ids=range(13),
)
def test_every_way_to_write_one_structure_gives_its_states(text):
    assert states(read(text)) == FORK


def test_further_rows_add_prerequisites_and_a_bar_gives_alternatives():
    roots = "item,prerequisites\na,\nb,\n"
    assert states(read(roots + "c,a\nc,b")) == {"", "a", "b", "ab", "abc"}
    either = read(roots + "c,a | b")
    assert states(either) == {"", "a", "b", "ab", "ac", "bc", "abc"}
    assert states(read(write_structure(either, "prerequisites"))) == states(either)


def test_an_accent_typed_in_two_ways_is_one_name():
    assert read("item,prerequisites\npi\u00f9,\nb,piu\u0300\n").structure.state_count == 3


def test_a_basis_without_a_2_is_known_by_its_files_name():
    assert states(read("2\n2\n10\n01\n", "units.bas")) == {"", "a", "b", "ab"}


@pytest.mark.parametrize("number", [1, 2])
def test_the_probability_skill_maps_give_k1_and_k2(shared_data, number):
    skill_map, listed = (
        read((shared_data / f"kst/probability_{name}{number}.csv").read_bytes())
        for name in ("skillmap", "K")
    )
    assert states(skill_map) == states(listed)
    assert skill_map.structure.state_count == (16, 13)[number - 1]


@pytest.mark.parametrize("file_format", ["csv", "matrix", "kst", "srbt", "prerequisites"])
def test_what_is_written_is_read_back(file_format):
    assert states(read(write_structure(read("000\n100\n110\n101\n111"), file_format))) == FORK


def test_srbt_is_written_as_kstio_writes_it_and_names_stay_text_in_csv():
    named = read("item,prerequisites\n=1+1,\nb,=1+1\n")
    assert write_structure(named, "srbt") == b"#SRBT v2.0 structure ASCII\n2\n3\n00\n10\n11\n"
    assert b'"\'=1+1"' in (written := write_structure(named, "csv"))
    assert read(written).items == ["=1+1", "b"]


@pytest.mark.parametrize("text", ["00\n11\n", "000\n100\n010\n111\n"])
def test_states_that_prerequisites_cannot_give_are_not_written_as_prerequisites(text):
    with pytest.raises(Refused, match="other states"):
        write_structure(read(text), "prerequisites")


def too_wide():
    roots = [f"r{n}" for n in range(30)]
    rows = [f"{a}{b},{a};{b}" for a in roots for b in roots if a < b]
    return "\n".join(["item,prerequisites", *roots, *rows])


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("item,prerequisites\na,c\nb,a\nc,b\nd,", "cycle", "a needs c needs b needs a"),
        ("item,prerequisites\na,a", "cycle", "a needs a"),
        ("item,prerequisites\na,\nb,z", "unknown_item", "Row 3: the prerequisite 'z'"),
        ("item,skills\na,\nb,x", "bad_structure", "Item a needs no skill"),
        ("a,b\n0,\n1,1", "bad_structure", "Row 2, column b"),
        ("a,b\n", "bad_structure", "at least one row"),
        ("0,0\n1,1", "no_header", "Put item names above"),
        ("3\n5\n000\n100\n", "bad_structure", "number of rows as 5, but there are 2"),
        ("000\n100\n110\n11\n", "bad_structure", "Line 4 must have 3 digits"),
        ("#SRBT v2.0 data ASCII\n2\n1\n10", "bad_structure", "not the header"),
        ("#SRBT v2.0 space ASCII\n", "bad_structure", "no states"),
        pytest.param(too_wide(), "too_wide", "combinations of prerequisites", id="wide"),
    ],
)
def test_a_bad_structure_is_refused_with_its_cause(text, code, message):
    with pytest.raises(Refused, match=message) as refusal:
        read(text)
    assert refusal.value.code == code


def test_the_diagram_has_only_direct_links_and_keeps_names_as_text():
    named = read("item,prerequisites\n<a>&,\nb,<a>&\nc,b;<a>&\nd,\ne,c | d\n")
    root = ElementTree.fromstring(draw_structure(named))
    assert [text.text for text in root.iter(f"{SVG}text")] == ["<a>&", "b", "c", "d", "e"]
    dashes = [path.get("stroke-dasharray") != "none" for path in root.iter(f"{SVG}path")]
    assert sorted(dashes) == [False, False, True, True]


def test_a_layout_keeps_children_below_rows_narrow_and_edges_clear_of_nodes():
    parents = {str(n): [str(n // 6)] * (n > 0) + ["2"] * (n == 39) for n in range(40)}
    layout = lay_out(parents, most_in_row=4)
    rows = [row for _, row in layout.places.values()]
    assert max(map(rows.count, rows)) == 4
    for route in layout.routes.values():
        assert [row for _, row in route] == list(range(route[0][1], route[-1][1] + 1))
        for x, row in route[1:-1]:
            assert all(abs(x - at) > 0.5 for at, own in layout.places.values() if own == row)


def test_a_goal_space_is_built_from_its_moves(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("from,to\na,end\nb,a\nc,a\nc,b\na,b\nb,stuck\n")
    printed = json.loads(run("goal-space", moves, "--goal", "end", "--json").stdout)
    assert {"".join(state) for state in printed["states"]} == FORK
    assert "No move leads to the goal 'x'" in run("goal-space", moves, "--goal", "x").stderr


def test_a_structure_found_in_answers_is_written_converted_and_drawn(shared_data, tmp_path):
    found, srbt, svg = (tmp_path / name for name in ("k.csv", "k.srbt", "k.svg"))
    assert "States: 7" in run("iita", shared_data / "kst/pisa_responses.csv", "--out", found).stdout
    run("convert", found, srbt)
    run("draw", srbt, svg)
    expected = states(read((shared_data / "kst/pisa_K_iita.csv").read_bytes()))
    assert states(read(srbt.read_bytes())) == expected
    assert len(list(ElementTree.parse(svg).iter(f"{SVG}path"))) == 4
    assert "is the file being read" in run("convert", found, found).stderr
    clustered = run("k-states", shared_data / "kst/pisa_responses.csv", "--states", 5, "--json")
    assert json.loads(clustered.stdout)["state_count"] == 5


def test_states_saved_by_numpy_and_beside_notes_are_read():
    named = read_structure(b"a,b,Notes\n0.0e+00,0.0e+00,none\n1.0e+00,0.0e+00,\n1,1,all\n")
    assert (named.items, named.structure.state_count) == (["a", "b"], 3)
