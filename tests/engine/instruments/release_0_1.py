"""Release 0.1's default tasks and questionnaires, and simulated sessions as it scored them."""

import gzip
import json
from functools import cache
from pathlib import Path

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.instruments.registry import compile_definition

STORED = json.loads(gzip.decompress(Path(__file__).with_suffix(".json.gz").read_bytes()))


def old_definition(name):
    return formats.read(Definition, STORED[name]["definition"])


@cache
def old_form(name):
    return compile_definition(old_definition(name))
