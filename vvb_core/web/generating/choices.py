"""Which scenarios, under which conditions."""

from collections.abc import Sequence

import streamlit as st

from vvb_core.benchmark.prompts import conditions_of
from vvb_core.construction.commissions import MOST_SEEDS
from vvb_core.construction.conditions import choose_conditions
from vvb_core.store.languages import prompt_languages
from vvb_core.store.workspace import Workspace


def ask_scenarios(last: Sequence[str] = ()) -> tuple[str, ...]:
    typed = st.text_input(
        "Scenarios",
        " ".join(last),
        placeholder="Empty: the evaluation set, or else all",
        help=r"Ids, or patterns such as starter\_pdi\_\*.",
    )
    return tuple(typed.replace(",", " ").split())


def ask_seeds(last: int = 1) -> int:
    return st.number_input(
        "Seeds",
        min_value=1,
        max_value=MOST_SEEDS,
        value=last,
        help="Images for each prompt. Raising it later keeps those that are made.",
    )


def ask_conditions(workspace: Workspace, last: str = "shared") -> str:
    languages = prompt_languages(workspace)
    names = {each.key: each.name for each in conditions_of(languages)}
    chosen = st.pills(
        "Conditions",
        list(names),
        selection_mode="multi",
        default=[each.key for each in choose_conditions(last or "shared", languages)],
        format_func=names.__getitem__,
        help="The six that are chosen at first are those that all the paper's systems share.",
    )
    return ",".join(chosen)
