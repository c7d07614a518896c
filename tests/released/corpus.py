"""What one release stored, and what it answered about that, in a folder named for the release."""

import gzip
import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from halfsplit_engine.contract.caching import cached_property

FOLDER = Path(__file__).parent
# These protect nothing but the simulated people of the corpus.
SECRET_KEY = "the key of every release's test corpus"
PASSPHRASE = "the corpus passphrase"
ADMINISTRATOR = "admin@example.org"


@dataclass
class Corpus:
    folder: Path

    @property
    def backup(self):
        return self.folder / "halfsplit.backup"

    def write(self, name, content):
        (self.folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))

    def read(self, name):
        return gzip.decompress((self.folder / f"{name}.gz").read_bytes())

    def unpack_database(self, data_dir):
        (data_dir / "halfsplit.db").write_bytes(self.read("halfsplit.db"))

    @cached_property
    def answers(self):
        return json.loads(self.read("answers.json"))

    @cached_property
    def spec(self):
        return json.loads(self.read("openapi.json"))

    @cached_property
    def _corrected(self):
        file = self.folder / "corrected.toml"
        return tomllib.loads(file.read_text("utf-8")) if file.exists() else {}

    def is_corrected(self, path, difference):
        place = path + difference.partition(" ")[0]
        return any(re.fullmatch(pattern, place) for pattern in self._corrected)

    def __str__(self):
        return self.folder.name


RELEASES = [Corpus(file.parent) for file in sorted(FOLDER.glob("*/answers.json.gz"))]
