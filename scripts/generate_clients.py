"""Writes an API client with OpenAPI Generator, which needs Java.

python -m scripts.generate_clients python|typescript|kotlin FOLDER
"""

import subprocess
import sys
from pathlib import Path

SPEC = Path(__file__).resolve().parent.parent / "openapi" / "assessment-api.json"
GENERATORS = {
    "python": ("python", "packageName=halfsplit_client"),
    "typescript": ("typescript-fetch", "importFileExtension=.js"),
    "kotlin": ("kotlin", "packageName=halfsplit.client"),
}


def generate(language: str, folder: Path) -> None:
    generator, properties = GENERATORS[language]
    command: list[str | Path] = [
        Path(sys.executable).with_name("openapi-generator-cli"),
        "generate",
    ]
    command += ["-i", SPEC, "-g", generator, "-o", folder, "-p", properties]
    command += [
        "--global-property",
        "apiTests=false,modelTests=false,apiDocs=false,modelDocs=false",
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in GENERATORS:
        sys.exit(__doc__)
    generate(sys.argv[1], Path(sys.argv[2]))
