"""Runs under Pyodide and packs bytecode, so that a tablet need not compile at each start."""

import marshal
import re
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_NEVER_IMPORTED = re.compile(
    r"(^|/)(tests|__pycache__|f2py|_pyinstaller|_examples|v1|include)/|_tests\.|\.(pyi|pxd|a)$"
)
_UNCHECKED_HEADER = MAGIC_NUMBER + bytes(12)


def _write(target: str, files: Iterable[tuple[str, bytes]], optimize: int) -> None:
    with ZipFile(target, "w") as archive:
        for name, content in files:
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                name, content = f"{name}c", _UNCHECKED_HEADER + marshal.dumps(code)
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def _members(archives: Iterable[Path]) -> Iterable[tuple[str, bytes]]:
    for path in sorted(archives):
        with ZipFile(path) as archive:
            for name in archive.namelist():
                if not name.endswith("/") and not _NEVER_IMPORTED.search(name):
                    yield name, archive.read(name)


def pack_libraries() -> None:
    """Without their docstrings, to keep the download small."""
    _write("/out/python_stdlib.zip", _members([Path("/pyodide/python_stdlib.zip")]), optimize=2)
    _write("/out/libraries.zip", _members(Path("/out/wheels").glob("*.whl")), optimize=2)


def pack_engine() -> None:
    source = Path("/source")
    files = [path for path in sorted(source.rglob("*")) if path.is_file()]
    named = {str(path.relative_to(source)): path for path in files if path.suffix != ".pyc"}
    _write("/out/engine.zip", ((name, path.read_bytes()) for name, path in named.items()), 0)
