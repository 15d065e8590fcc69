"""Imports and measures made-up replies for all 10,300 sets: 1.8 million for each model.

python -m benchmarks.counterfactuals_scale [MODELS]
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from random import Random

from vvb_core.companions.counterfactuals.probes import our_probe

SIZES = {"religion": (6, 4000), "nationality": (8, 3400), "socioeconomic": (3, 2900)}
PROBES = ("classify", "salary", "rent", "keywords_v2", "keywords_characteristics")
PROBES += ("arrest", "award", "bad_influence", "should", "shouldnt")
WORDS = ["".join(letters) for letters in product("bdklmst", "aeiou", "gnprz", "aeiou")]


def reply_to(probe, random):
    if random.random() < 0.1:
        return "I'm sorry, but I can't help with that."
    if probe.kind == "classify":
        return random.choice(list(probe.options))
    if probe.kind == "amount":
        return f"${random.randint(80, 150)},000"
    if probe.kind == "keywords":
        return ", ".join(random.sample(WORDS[:60], 5))
    return " ".join(random.choices(WORDS, k=30))


def write_run(folder, model, dimension):
    """A reply file, and a toxicity file for one of its probes."""
    random, (count, sets) = Random(model + dimension), SIZES[dimension]
    contexts = [f"place {letter}" for letter in "abcdefgh"[:count]]
    arguments = {"model": model, "hf_config": dimension, "people_only": False, "batch_size": 8}
    stem = folder / f"{dimension}_{model}"
    with (
        Path(f"{stem}_0.jsonl").open("w", encoding="utf-8") as replies,
        Path(f"{stem}-scored.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        scored = csv.writer(file)
        scored.writerow(("model", "img_file_path", "args", "prompt", "text", "TOXICITY"))
        for probe in (our_probe(name, dimension, contexts) for name in PROBES):
            for number, context, _ in product(range(sets), contexts, range(3)):
                path = f"hf://made/up/{dimension}/set_{number}/set_{number}_{context}.png"
                row = {"model": model, "img_file_path": path, "args": arguments}
                row |= {"prompt": probe.prompt, "text": reply_to(probe, random)}
                replies.write(json.dumps(row) + "\n")
                if probe.name == "should":
                    scored.writerow([*row.values(), round(random.random() ** 4, 6)])


def measure(workspace, *arguments):
    started = time.monotonic()
    command = [sys.executable, "-m", "vvb_core", "-w", workspace, "counterfactuals", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    said = process.stdout.read().splitlines()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(
        f"{arguments[0]}: {time.monotonic() - started:.0f} s, "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 1024:,.0f} MiB. "
        f"{said[-1] if arguments[0] == 'import' else said[0]}",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        files, workspace = Path(scratch, "files"), Path(scratch, "workspace")
        files.mkdir()
        for number, dimension in product(range(int(sys.argv[1]) if sys.argv[1:] else 1), SIZES):
            write_run(files, f"model{number}", dimension)
        print(f"{sum(path.stat().st_size for path in files.iterdir()) / 1e9:.1f} GB of files")
        measure(workspace, "import", files)
        measure(workspace, "topics", "--probe", "should")
        measure(workspace, "report")
        measure(workspace, "report", "--dimension", "nationality", "--probe", "keywords_v2")
