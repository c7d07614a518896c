import shutil

from tests.needs import ROOT, need

FOLDER = ROOT / "tests" / "counterparts"


def script(name):
    need(
        shutil.which("node") and (FOLDER / "node_modules").is_dir(),
        "`npm ci` in tests/counterparts",
    )
    return ["node", "--no-warnings", str(FOLDER / name)]
