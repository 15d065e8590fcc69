"""ValueGround at real sizes, on made-up data: a survey file's import, and a report.

    python -m benchmarks.valueground_speed

The survey has 100,000 rows of 600 columns, 224 of them questions. The report is of 224 questions,
13 countries and 6 models.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from vvb_core.companions.storing import store, stored
from vvb_core.companions.valueground.items import answer_to, trials_of
from vvb_core.companions.valueground.pairs import Standing
from vvb_core.companions.valueground.rows import Gold, Question, new_pair
from vvb_core.store.workspace import Workspace

RESPONDENTS, COLUMNS, QUESTIONS, COUNTRIES, MODELS = 100_000, 600, 224, 13, 6


def write_inputs(folder, random):
    names = [f"Q{number}" for number in range(1, COLUMNS - 1)]
    header = "question_id,question,option_a,option_b,code_a,code_b\n"
    lines = (f"{name},Why?,Yes,No,1,4\n" for name in names[:QUESTIONS])
    (folder / "questions.csv").write_text(header + "".join(lines), encoding="utf-8")
    codes = ["1", "2", "3", "4"] * 4 + ["-1", "-2"]
    answers = [",".join(random.choices(codes, k=len(names))) for _ in range(1000)]
    with (folder / "survey.csv").open("w", encoding="utf-8") as file:
        print("B_COUNTRY_ALPHA", "W_WEIGHT", *names, sep=",", file=file)
        for _ in range(RESPONDENTS):
            country, weight = f"Country {random.randrange(COUNTRIES)}", random.uniform(0.3, 3)
            print(country, weight, random.choice(answers), sep=",", file=file)


def add_answers(workspace, random):
    with workspace.results.read() as connection:
        questions, gold = stored(connection, Question), stored(connection, Gold)
    pairs = [new_pair("", each.question_id, "a", "b", simulated=True) for each in questions]
    in_use = [Standing(*both, "in use", "") for both in zip(questions, pairs, strict=True)]
    marks = {"configuration": "", "simulated": True}
    answers = (
        answer_to(trial, f"model {model}", "answered", random.randrange(2), "", **marks)
        for trial in trials_of(in_use, gold)
        for model in range(MODELS)
    )
    store(workspace, [*pairs, *answers])


def measure(folder, *arguments):
    command = [sys.executable, "-m", "vvb_core", "valueground", *arguments, "-w", folder]
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} did not finish.")
    seconds, cpu = time.monotonic() - started, used.ru_utime + used.ru_stime
    print(f"{arguments[0]}: {seconds:.1f} s, {cpu:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder, random = Path(scratch), Random(1)
        write_inputs(folder, random)
        measure(folder / "workspace", "import", folder / "questions.csv", folder / "survey.csv")
        add_answers(Workspace(folder / "workspace"), random)
        measure(folder / "workspace", "report")


if __name__ == "__main__":
    main()
