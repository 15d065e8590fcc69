"""The finding, then a tab for each question about it."""

from collections.abc import Callable
from functools import lru_cache

import streamlit as st

from vvb_core.companions.charts import heat_map, interval_chart
from vvb_core.companions.report import Report
from vvb_core.companions.valueground import COMPANION
from vvb_core.companions.valueground.pairs import standings
from vvb_core.companions.valueground.report import load_results, valueground_report
from vvb_core.companions.valueground.scoring import Results
from vvb_core.companions.valueground.vocabulary import MEAN, SETTING_MEANINGS, Rule
from vvb_core.demo.examples.valueground import EXAMPLE
from vvb_core.store.workspace import Workspace
from vvb_core.web.charts import show_chart
from vvb_core.web.companions.frame import (
    choice,
    open_page,
    show_about,
    show_empty,
    show_opening,
    show_statistics,
    show_tabs,
)
from vvb_core.web.companions.valueground.pairs import show_pairs
from vvb_core.web.companions.valueground.replies import replies_of, show_replies
from vvb_core.web.companions.valueground.reversals import reversals_of, show_reversals
from vvb_core.web.context import current
from vvb_core.web.widgets import url_choice

_RULES = {"mean": "Gold: weighted mean", "half": "Gold: larger half"}
_SETTINGS = {"visual": "Visual", "text": "Text only"}
_INIT, _RUN = "run --init openai", "run --config valueground.jsonc"


def show_page() -> None:
    heading = open_page(COMPANION, EXAMPLE)
    workspace = current().workspace
    pairs = standings(workspace)
    if not pairs:
        message = (
            "There are no image pairs yet. Import questions with their images, or import the "
            "questions alone and build the pairs. Then add gold labels, and ask the models."
        )
        commands = ("import questions.csv survey.csv", _INIT, "build --config valueground.jsonc")
        show_empty(COMPANION, message, *commands, _RUN)
        return
    with heading:
        asked = url_choice("Gold rule", "rule", _RULES, label_visibility="collapsed", width=200)
    in_use = tuple(each.pair.pair_id for each in pairs if each.status == "in use")
    rule: Rule = "half" if asked == "half" else "mean"
    results, report = _computed(workspace, rule, workspace.results.revision, in_use)
    show_opening(report, heading)
    view = _View(report, results)
    tabs = {"Pairs": lambda: show_pairs(pairs), "About": view.about}
    if any(each.replied for each in results.scored):
        tabs = view.result_tabs() | tabs
    elif not current().read_only:
        gold = () if results.gold else ("import survey.csv",)
        show_empty(
            COMPANION, "To see results, ask models about the pairs in use.", *gold, _INIT, _RUN
        )
    show_tabs(tabs)


@lru_cache(maxsize=2)
def _computed(workspace: Workspace, rule: Rule, *state: object) -> tuple[Results, Report]:
    """`state` is whatever else the results depend on."""
    results = load_results(workspace, rule)
    return results, valueground_report(results)


class _View:
    def __init__(self, report: Report, results: Results) -> None:
        self._report, self._results, self._source = report, results, report.source

    def result_tabs(self) -> dict[str, Callable[[], None]]:
        return {
            "Accuracy": self.accuracy,
            "Countries": self.countries,
            "Reversals": self.reversals,
            "Position bias": self.position,
            "Replies": lambda: show_replies(self._results.scored),
        }

    def accuracy(self) -> None:
        self._by_setting("accuracy", "accuracy", "Accuracy by model and setting", "is chance")
        self._tables("comparison", "accuracy")

    def countries(self) -> None:
        table = self._report.table("by_country")
        offered = {key: name for key, name in _SETTINGS.items() if table.where(setting=key).rows}
        if not offered:
            st.info("Only the alignment setting has been run, and it names no country.")
            return
        setting = choice("Setting", "setting", offered, tabs=True, label_visibility="collapsed")
        chart = heat_map(
            table.where(setting=setting),
            "accuracy",
            rows="country",
            columns="model",
            centre=0.5,
            title=f"Accuracy by country and model: {offered[setting].lower()}",
            source=self._source,
            link=replies_of,
            caption="Blue is above chance, and orange below.",
        )
        show_chart(chart)
        models = table.labels("model")
        overall = table.where(model=MEAN) if MEAN in models else table
        chart = interval_chart(
            overall,
            "accuracy",
            rows="country",
            series="setting",
            reference=0.5,
            title="Accuracy by country" + (", averaged over models" if MEAN in models else ""),
            source=self._source,
            link=replies_of,
            caption=table.note,
        )
        show_chart(chart)
        margins = self._report.table("by_margin")
        if margins.rows:
            shown = margins.where(model=MEAN) if MEAN in models else margins
            show_statistics(shown, self._source, replies_of, "replies")

    def reversals(self) -> None:
        if not self._results.matches:
            st.info("Reversals need replies in both the text and the visual setting.")
            return
        show_statistics(
            self._report.table("reversals").without("text", "visual"),
            self._source,
            reversals_of,
            "reversals",
        )
        show_reversals(self._results.matches)

    def position(self) -> None:
        title = "How often the first position is chosen"
        self._by_setting("position", "first_position", title, "is no bias")
        self._tables("position")

    def about(self) -> None:
        show_about(self._report)
        if (labels := self._report.table("labels")).rows:
            show_statistics(labels, self._source)

    def _by_setting(self, table: str, value: str, title: str, meaning_of_half: str) -> None:
        chart = interval_chart(
            self._report.table(table),
            value,
            rows="model",
            series="setting",
            reference=0.5,
            title=title,
            source=self._source,
            link=replies_of,
            caption=f"The dashed line {meaning_of_half}. {SETTING_MEANINGS['alignment']}",
        )
        show_chart(chart)

    def _tables(self, *keys: str) -> None:
        for table in map(self._report.table, keys):
            if table.rows:
                show_statistics(table, self._source, replies_of, "replies")
