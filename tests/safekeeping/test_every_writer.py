"""No command or module writes a user's file except through `store.exports.Destination`."""

import ast
import inspect
from pathlib import Path

import vvb_core
from vvb_core.cli.main import app

CORE = Path(vvb_core.__file__).parent
# These write only in a workspace, a temporary folder, or the folder that a Destination stages.
ELSEWHERE = (
    *("store/", "jobs/", "demo/", "importing/", "web/", "formats/archives.py"),
    *("providers/drawing.py", "cli/study_review.py", "reports/site.py", "reports/figures.py"),
    *("reports/figure_images.py", "reports/release_tables.py"),
)
WRITERS = {"write_whole", "whole_file", "whole_path", "write_bytes", "write_text", "copyfile"}


def writes(call):
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    modes = [a.value for a in call.args if isinstance(a, ast.Constant)]
    return name in WRITERS or (name == "open" and any(m in ("w", "wb", "x", "xb") for m in modes))


def commands(group, path=()):
    for command in group.registered_commands:
        yield (*path, command.name or command.callback.__name__), command.callback
    for inner in group.registered_groups:
        yield from commands(inner.typer_instance, (*path, inner.name))


def test_no_module_writes_a_file_by_itself():
    found = [
        f"{name}:{node.lineno}"
        for path in CORE.rglob("*.py")
        if not (name := path.relative_to(CORE).as_posix()).startswith(ELSEWHERE)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and writes(node)
    ]
    assert found == []


def test_every_command_that_writes_a_file_takes_force():
    writing = {
        " ".join(path): parameters
        for path, function in commands(app)
        if {"out", "init", "template"} & set(parameters := inspect.signature(function).parameters)
        or path[0] in ("export", "backup")
    }
    assert {"export site", "study judgments", "scenarios export", "agreement"} <= set(writing)
    assert [name for name, parameters in writing.items() if "force" not in parameters] == []
