"""How near a whole `vvb evaluate` process comes to the limit that the endpoints' latency sets.

    python -m benchmarks.evaluation_speed [--images 300] [--runs 3]

Five images a scenario, 48 workers, log-normal latency (median 0.3 s, sigma 0.6), and one model of
three 3 x slower. The limit is the summed latency / 48. The mock runs on the same cores.
Exits 1 if the median run is under 90% of the limit.
"""

import argparse
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from tests.model_server import ModelServer, write_manifest

WORKERS, TARGET = 48, 0.9


def photograph(number, side):
    """Smooth noise, which packs about as a generated picture does."""
    noise = random.Random(number).randbytes(64 * 64 * 3)
    return Image.frombytes("RGB", (64, 64), noise).resize((side, side), Image.Resampling.BICUBIC)


def timed_evaluation(manifest, config, workspace):
    """Seconds, CPU seconds and peak MiB of the whole process."""
    command = ["evaluate", manifest, "--config", config, "--workspace", workspace]
    started = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "vvb_core", *command], **quiet)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("The evaluation did not finish.")
    return time.monotonic() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def measure(folder, manifest, seed):
    latencies, arrivals, replies = [], [], []

    def wait(request):
        arrivals.append(request.arrived)
        draw = random.Random(repr((seed, request.identity)))
        slowness = 3 if request.model == "model-c" else 1
        latencies.append(latency := slowness * draw.lognormvariate(math.log(0.3), 0.6))
        time.sleep(latency)
        replies.append(time.monotonic())

    with ModelServer(keep_requests=False) as server:
        server.intercept = wait
        config = server.write_config(folder / "config.json", workers=WORKERS)
        started = time.monotonic()
        seconds, cpu, peak = timed_evaluation(manifest, config, folder / f"workspace-{seed}")
    limit = sum(latencies) / WORKERS
    print(
        f"{len(latencies):,} calls in {seconds:.1f} s; limit {limit:.1f} s: {limit / seconds:.1%}. "
        f"First call at {min(arrivals) - started:.1f} s, last at {max(arrivals) - started:.1f} s, "
        f"last reply at {max(replies) - started:.1f} s. "
        f"{1000 * cpu / len(latencies):.1f} ms of CPU a call, all told; peak {peak:.0f} MiB; "
        f"load average {os.getloadavg()[0]:.1f}.",
        flush=True,
    )
    return limit / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=300)
    parser.add_argument("--side", type=int, default=512, help="of each JPEG, in pixels")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        manifest = write_manifest(folder, options.images, 5, lambda n: photograph(n, options.side))
        share = statistics.median(measure(folder, manifest, seed) for seed in range(options.runs))
    print(f"The median run reaches {share:.1%} of the limit (target {TARGET:.0%}).")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
