"""How soon, and in how much memory, input past a limit is refused: `python -m benchmarks.limits`.

Whole processes. Needs Linux or macOS, to read a process's peak memory.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.analysis_speed import run
from tests.readers.oversized import OVERSIZED, OVERSIZED_RATINGS


def main():
    for make in (*OVERSIZED, *OVERSIZED_RATINGS):
        with tempfile.TemporaryDirectory() as folder:
            # In another process: a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                command, path, _ = pool.submit(make, Path(folder)).result()
            cost = run("-m", "vvb_core", "-w", Path(folder, "w"), command, path, refused=True)
            print(
                f"{make.__name__}: {cost.seconds:.1f} s, {cost.cpu_seconds:.1f} s of CPU, "
                f"{cost.mib:.0f} MiB",
                flush=True,
            )


if __name__ == "__main__":
    main()
