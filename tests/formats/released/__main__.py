"""Keeps a small simulated workspace in today's formats: `python -m tests.formats.released`.

It writes a backup, and beside it every row as read without vvb. Neither is ever written again.
"""

import gzip
import json
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from tests import scenario_models
from tests.made_up import HIGH, answer_all, evaluated_workspace, new_study, picture, write
from tests.model_server import ModelServer
from tests.safekeeping.contents import contents
from vvb_core.cli.main import app
from vvb_core.demo.examples import adding
from vvb_core.store.backup import back_up
from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.settings import secret
from vvb_core.store.steps import save_step
from vvb_core.studies.adjudication import adjudicate, disputes
from vvb_core.studies.record import load_study

LANGUAGE = {
    "prompt_template": "Foto: {prompt_core}",
    "culture_cue_template": "{prompt} {culture}",
}
COMMANDS = [
    "conditions --add conditions.json",
    "scenarios build questions.csv --config models.json",
    "scenarios screen --config models.json --only own_*",
    "scenarios translate --config models.json --only own_*",
    "scenarios select --only own_*",
    "generate --config images.json --conditions zh_cn__us",
]


def add_a_study(workspace):
    """Of three reviewers the first two accept what speaks for high power distance."""
    first, second, third = new_study(workspace, repeats=1, attention_checks=1).reviewers
    for reviewer in (first, second):
        answer_all(workspace, reviewer, lambda _, q: "holds" if q.orientation == HIGH else "unsure")
    answer_all(workspace, third)
    adjudicate(workspace, disputes(load_study(workspace, "pilot"))[0], False, "老师 is seated.")
    save_step(workspace, "profiles", {"chart": ["radar"]}, "A step")
    secret(workspace, "organiser_token")


def write_inputs(folder, role):
    """The files that `COMMANDS` read. `role` gives a model's settings from its name."""
    write(folder / "questions.csv", "dimension,concept\nPDI,who speaks first\n")
    languages = {"pt-BR": {"name": "Pt", **LANGUAGE}}
    write(folder / "conditions.json", json.dumps({"languages": languages}))
    roles = {"writer": "a", "screeners": ["a", "b"], "translator": "a"}
    models = {name: role(name) for name in ("a", "b", "mock")}
    write(folder / "models.json", json.dumps(roles | {"models": models}))
    write(folder / "images.json", json.dumps({"systems": ["mock"], "models": models}))


def add_model_calls(workspace):
    with ModelServer() as server:
        server.intercept = scenario_models.answer
        write_inputs(Path(), server.role)
        run(workspace, *COMMANDS)


def add_own_work(workspace):
    """Images from a folder with seeds, a judge's table, a direct study, and what was taken back."""
    for number, name in enumerate(("plain/tea_1", "plain/tea_2", "varied/tea_1"), start=50):
        write(Path(f"pictures/{name}.png"), picture(number))
    write(
        Path("mine.csv"),
        f"sample_id,orientation,supported,reason\nown__tea__en_us__plain__seed1,{HIGH},yes,茶\n",
    )
    run(
        workspace,
        "import pictures --pattern {cue}/{scenario}_{seed}.png --set system=own --baseline varied",
        "import mine.csv --judge mine --simulated",
        "judges default trial",
        "study create direct --direct --dimensions PDI --images 3 --reviewers 3 --simulated",
        "study reviewer direct set R1 --group north",
        "study reviewer direct exclude R2 --reason private --category unfinished",
        "study reviewer direct erase R3 --yes",
        "remove --sample own__tea__en_us__plain__seed2 --yes",
    )


def run(workspace, *commands):
    for command in commands:
        assert not app([*command.split(), "-w", str(workspace.folder)], standalone_mode=False)


def add_companions(workspace):
    def tiny(pixels, *_, **__):
        return encode(pixels.resize((6, 6)), "PNG")

    encode = adding.encode
    with patch.object(adding, "encode", tiny):
        for name in ("valueground", "cure", "counterfactuals"):
            import_module(f"vvb_core.demo.examples.{name}").EXAMPLE.add_to(workspace)


def main():
    versions = (f"{each.name}{Migrations(each).latest}" for each in sorted(SCHEMA.iterdir()))
    backup = Path(__file__).with_name("-".join(versions) + ".zip")
    if backup.exists():
        sys.exit(f"{backup.name} is there already.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        workspace = evaluated_workspace("workspace")
        with workspace.results.write() as connection:
            connection.execute("UPDATE evaluations SET simulated = true")
        for add in (add_a_study, add_model_calls, add_own_work, add_companions):
            add(workspace)
        workspace.studies.close()
        back_up(workspace, backup)
        rows = json.dumps(contents(workspace.folder), default=str)
    backup.with_suffix(".json.gz").write_bytes(gzip.compress(rows.encode()))


if __name__ == "__main__":
    main()
