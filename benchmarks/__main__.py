"""`python -m benchmarks [NAME...]` runs the speed targets, each in a process of its own."""

import os
import subprocess
import sys

SPEED_TARGETS = (
    "knowledge_step",
    "knowledge_peer",
    "knowledge_growth",
    "irt_speed",
    "irt_peer",
    "bank_design",
    "step_rate",
    "batch_work",
    "cache_miss",
    "first_load",
    "tablet",
)

failed = []
for name in sys.argv[1:] or SPEED_TARGETS:
    print(f"\n{name}", flush=True)
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=env).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
