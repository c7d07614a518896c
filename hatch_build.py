"""Builds the SPA into the wheel, with the engine that a tablet runs offline."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

IN_PACKAGE = "halfsplit_api/static"
IN_CHECKOUT = f"services/assessment-api/src/{IN_PACKAGE}"


class SpaHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        built = Path(self.root, IN_CHECKOUT)
        if version != "editable":
            built = Path(self._scratch.name, "static")
            build_data["force_include"][str(built)] = IN_PACKAGE
        if not (built / "index.html").exists():
            self._build_spa(built)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _build_spa(self, destination: Path) -> None:
        if (npm := shutil.which("npm")) is None:
            raise RuntimeError(
                "Building Halfsplit needs npm on PATH, to build its screens. Install Node.js 20 "
                "or later, or install a built wheel."
            )
        # In a copy, so that a developer's node_modules keeps its test tools.
        left_out = shutil.ignore_patterns("node_modules", "__pycache__")
        for part in ("frontend", "services/engine"):
            shutil.copytree(Path(self.root, part), Path(self._scratch.name, part), ignore=left_out)
        source, env = Path(self._scratch.name, "frontend"), os.environ | {"PYTHON": sys.executable}
        for arguments in (
            ["ci", "--omit=dev", "--no-audit", "--no-fund"],
            ["run", "build", "--", "--outDir", str(destination)],
        ):
            subprocess.run([npm, *arguments], cwd=source, env=env, check=True)
