"""Writes commands.md from the commands themselves: `python -m docs.commands`."""

import inspect
from pathlib import Path
from typing import Literal, get_args, get_origin

from typer.main import get_command

from vvb_core.cli.main import app

PAGE = Path(__file__).with_suffix(".md")
OPENING = """# Command reference

This page is written from the commands' own help by `python -m docs.commands`. For how to do a
task, start from the [guides](../README.md#manual).

Results go to standard output, and progress and warnings to standard error. `--json` prints the
result for programs. The exit code is 0 when the work is done, 1 when some of it is left, and 2 for
bad input, which changes nothing.

A command that uses a workspace takes `--workspace DIR` or `-w DIR`. The default is the variable
`VVB_WORKSPACE`, or else the folder `vvb-workspace`.
"""


def every_command(group=None, path=()):
    """Each command that does something, with the words that lead to it."""
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from every_command(command, (*path, name))
        else:
            yield (*path, name), command


def reference():
    return "\n".join([OPENING, *(section(path, command) for path, command in every_command())])


def section(path, command):
    parameters = [each for each in command.params if each.name != "workspace"]
    arguments = [written(each) for each in parameters if each.param_type_name == "argument"]
    described, _, examples = inspect.cleandoc(command.help).partition("Example: ")
    lines = [f"## vvb {' '.join(path)}", "", escaped(described.strip()), ""]
    lines += [f"    {' '.join(['vvb', *path, *arguments, '[OPTIONS]'])}", ""]
    if examples:
        lines += ["For example:", "", f"    {' '.join(examples.split())}", ""]
    if rows := [row(each) for each in parameters if not getattr(each, "hidden", False)]:
        lines += ["| Argument or option | Meaning |", "|---|---|", *rows, ""]
    return "\n".join(lines)


def written(parameter):
    """`NAME`, `--out DIR`, `--control / --no-control`."""
    kind = parameter.type_descriptor.annotation
    choices = "|".join(get_args(kind)) if get_origin(kind) is Literal else None
    value = parameter.metavar or choices or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value
    names = " / ".join([max(parameter.opts, key=len), *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {value}"


def row(parameter):
    meaning, default = escaped(parameter.help or ""), parameter.default
    if parameter.required and parameter.param_type_name == "option":
        meaning += " Required."
    elif not (default is None or isinstance(default, bool) or default in ("", [], ())):
        meaning += "" if "Default" in meaning else f" Default: `{default}`."
    cells = (f"`{written(parameter)}`", " ".join(meaning.split()))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def escaped(text):
    """Outside code, so that Markdown takes neither `<name>` for a tag nor `*` for emphasis."""
    parts = text.split("`")
    parts[::2] = [each.replace("<", "&lt;").replace("*", "\\*") for each in parts[::2]]
    return "`".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
