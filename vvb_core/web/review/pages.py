"""The reviewer's pages as single documents: for a link, for the open link, and for a pack.

Scripts and styles are inside each, so that a pack needs no other file, and so that no stalled
request can leave a page blank.
"""

import base64
import hashlib
import re
from functools import cache

import msgspec
from markupsafe import Markup

from vvb_core.web.assets import read_asset
from vvb_core.web.review.words import messages

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_FROM_THE_SERVER = "default-src 'self'; img-src 'self' blob: data:"
_FROM_NOWHERE = "default-src 'none'; img-src data:"


@cache
def link_page() -> str:
    return _document("page.js", None, placeholder="loading", sources=_FROM_THE_SERVER)


@cache
def join_page() -> str:
    languages = {code: {"messages": each} for code, each in messages().items()}
    contents = {"languages": languages}
    return _document("join.js", contents, placeholder="join_finding", sources=_FROM_THE_SERVER)


def pack_page(contents: object) -> str:
    return _document("pack-page.js", contents, placeholder="pack_opening", sources=_FROM_NOWHERE)


def _document(module: str, contents: object, *, placeholder: str, sources: str) -> str:
    """`placeholder` names the message that stands, in every language, until the script has run."""
    script, style = _script(module), read_asset("review/review.css")
    lines = (
        Markup('<p lang="{}">{}</p>').format(code, each[placeholder])
        for code, each in messages().items()
    )
    return Markup(read_asset("review/page.html")).format(
        policy=f"{sources}; script-src {_hash(script)}; style-src {_hash(style)}; base-uri 'none'",
        style=Markup(style),
        placeholder=Markup().join(lines),
        # Evidence may hold "</script>", which would end the element.
        contents=Markup(msgspec.json.encode(contents).decode().replace("<", "\\u003c")),
        script=Markup(script),
    )


@cache
def _script(module: str) -> str:
    """A module of assets/review and all that it imports, each in a scope of its own."""
    scopes: dict[str, str] = {}

    def add(name: str) -> None:
        source = read_asset(f"review/{name}")
        for _, imported in _IMPORT.findall(source):
            if imported not in scopes:
                add(imported)
        body = _EXPORT.sub("", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        exported = ", ".join(_EXPORT.findall(source))
        scopes[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n'

    add(module)
    return "\nconst modules = {};\n" + "".join(scopes.values())


def _hash(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
