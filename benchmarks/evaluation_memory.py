"""Peak memory of `vvb evaluate` as the manifest grows, against a mock that answers at once.

python -m benchmarks.evaluation_memory [--images 300 1000 3000]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.evaluation_speed import WORKERS, timed_evaluation
from tests.model_server import ModelServer, write_manifest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, nargs="+", default=[300, 1000, 3000])
    for images in parser.parse_args().images:
        with tempfile.TemporaryDirectory() as scratch, ModelServer(keep_requests=False) as server:
            folder = Path(scratch)
            config = server.write_config(folder / "config.json", workers=WORKERS)
            run = write_manifest(folder, images, 5), config, folder / "workspace"
            seconds, cpu, peak = timed_evaluation(*run)
            again, _, _ = timed_evaluation(*run)
        print(
            f"{images:,} images: peak {peak:.0f} MiB, {seconds:.1f} s ({cpu:.1f} s of CPU); "
            f"run again when finished, {again:.1f} s.",
            flush=True,
        )


if __name__ == "__main__":
    main()
