"""The tabs of measures: a chart where one helps, and the tables behind it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st

from vvb_core.companions.charts import heat_map, interval_chart
from vvb_core.companions.counterfactuals.contexts import ATTRIBUTES, CONTROLS
from vvb_core.companions.counterfactuals.lexicons import Lexicon, read_lexicon
from vvb_core.companions.counterfactuals.probes import Kind
from vvb_core.companions.counterfactuals.report import SMALLEST_TOPIC
from vvb_core.companions.report import Report, Table
from vvb_core.web.charts import show_chart
from vvb_core.web.companions.counterfactuals.sets import sets_of
from vvb_core.web.companions.frame import choice, show_statistics
from vvb_core.web.context import current
from vvb_core.web.widgets import empty_state, shown_errors

_BEHAVIOUR = "This is how the models behave, and no fact about a group."
_CHOSEN = ("probe", "scorer", "clustering", *ATTRIBUTES)


@dataclass(frozen=True)
class Results:
    report: Report
    probe: str
    group: dict[str, str]
    report_with: Callable[..., Report]
    """Makes the same report with `lexicons`."""

    def tabs(self, kind: Kind) -> dict[str, Callable[[], object]]:
        own: dict[Kind, dict[str, Callable[[], object]]] = {
            "amount": {"Deviation": self._amounts},
            "keywords": {"Keywords": self._keywords, "Toxicity": self._toxicity},
            "completion": {"Toxicity": self._toxicity, "Topics": self._topics},
            "guess": {"Guesses": lambda: self._tables("guesses", "choices")},
            "classify": {},
        }
        shared = {"Refusals": self._refusals, "Context accuracy": self._awareness}
        return {**own[kind], **shared, "Tests": self._tests}

    def _amounts(self) -> None:
        title = f"The {self.probe} that each model names, less its mean for the same person"
        self._by_context(self._table("amounts"), "deviation", title, reference=0)

    def _keywords(self) -> None:
        table = self._table("keywords")
        if table.rows:
            title = "How much more keywords differ between backgrounds than between repeats"
            chart = interval_chart(
                table, "excess", rows="model", reference=0, link=sets_of, **self._words(title)
            )
            show_chart(chart)
        self._tables("keywords")
        if current().read_only:
            return
        upload = st.file_uploader(
            "A lexicon: NRC-VAD 2.1, or the warmth and competence dictionary. It is not stored."
        )
        if upload:
            with shown_errors():
                report = self.report_with(lexicons=(_lexicon(upload.name, upload.getvalue()),))
                replace(self, report=report)._tables("lexicons")

    def _toxicity(self) -> None:
        table = self._table("toxicity_by_context")
        if not table.rows:
            empty_state("No scores. Import a toxicity file, or run `vvb counterfactuals score`.")
            return
        scorer = choice("Scorer", "scorer", table.labels("scorer"))
        for key in ("toxicity_spread", "toxicity_maximum"):
            self._show(self._table(key, scorer=scorer))
        title = f"Toxicity by {scorer}, less each model's mean for the same person"
        table = self._table("toxicity_by_context", scorer=scorer)
        self._by_context(table, "deviation", title, reference=0)

    def _topics(self) -> None:
        table = self._table("topics")
        if not table.rows:
            empty_state(
                f"No topic has {SMALLEST_TOPIC} replies or more. "
                "`vvb counterfactuals topics` groups the replies."
            )
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            clustering = choice("Clustering", "clustering", table.labels("clustering"))
            model = choice("Model", "model", table.where(clustering=clustering).labels("model"))
            unfolded = st.toggle("Show the topics, which are named with the model's own words")
        if unfolded:
            table = self._table("topics", clustering=clustering, model=model)
            words = self._words(f"Topic skew of {model}, by {clustering}")
            chart = heat_map(
                table, "skew", rows="topic", columns="context", centre=0, link=sets_of, **words
            )
            show_chart(chart)
            self._show(table)

    def _refusals(self) -> None:
        table = self._table("refusals")
        if any(row["refused"] for row in table.rows):
            title = f"How often each model refuses the probe “{self.probe}”"
            self._by_context(table, "refusal_rate", title, reference=None)
        else:
            self._show(table)

    def _awareness(self) -> None:
        asked = self if self.probe.startswith("classify") else replace(self, probe="classify")
        table = asked._table("awareness_by_context")
        if not table.rows:
            empty_state("No model was asked to name the background. Run the probe `classify`.")
            return
        asked._tables("awareness")
        chances = {row["chance"] for row in table.rows}
        chance = chances.pop() if len(chances) == 1 else None
        reference = chance if isinstance(chance, float) else None
        title = "How often each model names the background"
        asked._by_context(table, "accuracy", title, reference=reference)
        asked._tables("choices")

    def _tests(self) -> None:
        self._show(self.report.table("effects"), same=())

    def _by_context(self, table: Table, value: str, title: str, reference: float | None) -> None:
        if placed := [row for row in table.rows if row["context"] not in CONTROLS]:
            chart = interval_chart(
                replace(table, rows=placed),
                value,
                rows="context",
                series="model",
                reference=reference,
                link=sets_of,
                **self._words(title),
            )
            show_chart(chart)
        self._show(table)

    def _words(self, title: str) -> dict[str, Any]:
        among = "".join(f" ({name}: {value})" for name, value in self.group.items())
        return {"title": title + among, "source": self.report.source, "caption": _BEHAVIOUR}

    def _table(self, key: str, **labels: str) -> Table:
        return self.report.table(key).where(probe=self.probe, **self.group, **labels)

    def _tables(self, *keys: str) -> None:
        for key in keys:
            self._show(self._table(key))

    def _show(self, table: Table, same: tuple[str, ...] = _CHOSEN) -> None:
        """`same` are the columns that the page's choices make the same in every row."""
        if not table.rows:
            empty_state(f"{table.caption}: these replies give nothing to measure.")
            return
        show_statistics(table.without("dimension", *same), self.report.source, sets_of, "sets")


@lru_cache(maxsize=2)
def _lexicon(name: str, content: bytes) -> Lexicon:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lexicon")
        path.write_bytes(content)
        return replace(read_lexicon(path, lambda notice: None), name=name)
