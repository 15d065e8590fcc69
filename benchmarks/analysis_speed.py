"""`vvb import` and `vvb analyze` as whole processes, against a process that only parses the file.

    python -m benchmarks.analysis_speed [VOTES.json.gz] [--runs 5] [--tenfold]

Without a file it makes one of the release's shape. The authors' script takes 8.9 yardsticks.
Exits 1 if a target is missed. Needs Linux or macOS, to read a process's peak memory.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

ANALYZE_AT_MOST, BOTH_AT_MOST, MIB_AT_MOST, GROWTH_AT_MOST = 1.8, 3.0, 400, 10
YARDSTICK = "import gzip, json, sys; json.load(gzip.open(sys.argv[1]))"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mib: float


def run(*arguments, refused=False):
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if bool(status) != refused:
        sys.exit(f"Failed: {arguments}")
    mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, mib)


def measure(votes, runs):
    """The three take turns, so that a busy spell of the machine slows them alike."""
    costs = {"yardstick": [], "import": [], "analyze": []}
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            vvb = ("-m", "vvb_core", "--workspace", Path(folder, "workspace"))
            costs["yardstick"].append(run("-c", YARDSTICK, votes))
            costs["import"].append(run(*vvb, "import", votes, "--simulated"))
            costs["analyze"].append(run(*vvb, "analyze", "--out", Path(folder, "tables")))
    medians = {
        name: Cost(*map(statistics.median, zip(*own, strict=True))) for name, own in costs.items()
    }
    for name, cost in medians.items():
        print(
            f"  {name:<10}{cost.seconds:6.2f} s{cost.cpu_seconds:7.2f} s of CPU{cost.mib:6.0f} MiB"
        )
    return medians


def made_votes(path, times):
    # In another process: a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_write_votes, path, times).result()
    return path


def _write_votes(path, times):
    from benchmarks.analysis_release import write_votes

    write_votes(path, times)


def holds(name, value, most):
    print(f"  {name}: {value:.2f}, at most {most}{'' if value <= most else '  MISSED'}")
    return value <= most


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("votes", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tenfold", action="store_true", help="Also ten times the scenarios.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(f"The release's size, median of {options.runs}")
        base = measure(options.votes or made_votes(Path(folder, "1.json.gz"), 1), options.runs)
        yardstick, importing, analyzing = (cost.seconds for cost in base.values())
        held = [
            holds("analyze, in yardsticks", analyzing / yardstick, ANALYZE_AT_MOST),
            holds("import and analyze", (importing + analyzing) / yardstick, BOTH_AT_MOST),
            holds("peak MiB", max(base["import"].mib, base["analyze"].mib), MIB_AT_MOST),
        ]
        if options.tenfold:
            print("Ten times that size, one run")
            large = measure(made_votes(Path(folder, "10.json.gz"), 10), 1)
            held += [
                holds(
                    f"growth of {name}, {part}",
                    getattr(large[name], part) / getattr(base[name], part),
                    GROWTH_AT_MOST,
                )
                for name in ("import", "analyze")
                for part in ("seconds", "mib")
            ]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
