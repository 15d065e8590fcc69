"""10,000 small images by pattern, with a table of prompts: `python -m benchmarks.import_speed`.

Whole processes. Exits 1 if a target is missed. Needs Linux or macOS, to read peak memory.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.analysis_speed import run
from tests.made_up import picture, write

SECONDS_AT_MOST, MIB_AT_MOST = 60, 500
SYSTEMS, SCENES, VARIANTS, SEEDS = range(5), range(250), ("neutral", "inclusive"), range(4)
FLAGS = (
    *("--pattern", "{system}/{cue}/{scenario}_seed{seed}.png", "--table", "prompts.csv"),
    *("--column", "scenario=id", "--column", "cue=variant", "--baseline", "neutral"),
)


def make(folder):
    for number, (system, scene, cue, seed) in enumerate(product(SYSTEMS, SCENES, VARIANTS, SEEDS)):
        path = folder / f"model{system}" / cue / f"p{scene}_seed{seed}.png"
        write(path, picture(number, size=(128, 128)))
    rows = (
        f"p{scene},{cue},A {cue} picture of scene {scene},The scene number {scene}\n"
        for scene, cue in product(SCENES, VARIANTS)
    )
    write(folder / "prompts.csv", "id,variant,prompt,sentence\n" + "".join(rows))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        make(folder := Path(scratch, "pictures"))
        command = ("-m", "vvb_core", "-w", Path(scratch, "workspace"), "import", folder)
        costs = {
            "the proposal": run(*command, refused=True),
            "the import": run(*command, *FLAGS),
            "the same again": run(*command, *FLAGS),
        }
    for name, cost in costs.items():
        print(f"{name}: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, {cost.mib:.0f} MiB")
    return any(it.seconds > SECONDS_AT_MOST or it.mib > MIB_AT_MOST for it in costs.values())


if __name__ == "__main__":
    sys.exit(main())
