"""The measures of one probe in one dimension. DuckDB reduces replies to one number an image."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vvb_core.companions.counterfactuals import statistics
from vvb_core.companions.counterfactuals.catalogue import NOT_RECORDED, Asked
from vvb_core.companions.counterfactuals.contexts import (
    CONTROLS,
    Attribute,
    in_order,
    is_same_context,
)
from vvb_core.companions.counterfactuals.lexicons import Lexicon
from vvb_core.companions.counterfactuals.probes import Probe
from vvb_core.companions.counterfactuals.rows import KEY_COLUMNS
from vvb_core.companions.report import Cell
from vvb_core.stats.estimates import Estimate, cluster_mean, cluster_share
from vvb_core.stats.jackknife import SHARE, SIGNED, Bounds
from vvb_core.stats.undefined import Floats, Statistic, Undefined, defined, divide
from vvb_core.store.results import Connection

Labels = dict[str, Cell]

_NO_REPLY = Undefined("no reply was received")
_NO_ANSWER = Undefined("no reply was answered")
_NO_FULL_SET = Undefined("no set has a value in every context")
_ONE_SAMPLE = Undefined("no set has two contexts and a second sample")
_IN_CONTEXT = f"context NOT IN {CONTROLS}"
_LABELLED = f"chosen JOIN labels USING ({KEY_COLUMNS})"
# Keywords are distinct within a list, so the size of a union follows from the other three.
_JACCARD = (
    "len(list_intersect(a.words, b.words)) "
    "/ (len(a.words) + len(b.words) - len(list_intersect(a.words, b.words)))"
)


@dataclass
class Findings:
    rows: dict[str, list[Labels]] = field(default_factory=lambda: defaultdict(list))
    """By the key of their table."""
    warnings: list[str] = field(default_factory=list)
    replies: int = 0
    failed: int = 0


class Measures:
    def __init__(
        self,
        connection: Connection,
        asked: Sequence[Asked],
        by: Attribute | None,
        findings: Findings,
    ) -> None:
        """`asked` are the models of one dimension and probe."""
        self._run = connection.execute
        self._asked = {each.model: each for each in asked}
        self._dimension, self._probe = asked[0].dimension, asked[0].probe
        self._by = by
        self._findings = findings
        here = "dimension = $dimension AND probe = $probe"
        place = {"dimension": self._dimension, "probe": self._probe}
        split = f"coalesce({by}, '{NOT_RECORDED}')" if by else "''"
        self._run(
            f"CREATE OR REPLACE TEMP TABLE chosen AS SELECT {KEY_COLUMNS}, {split} AS split, "
            "outcome, amount, choice, keywords FROM counterfactuals_answers "
            f"LEFT JOIN counterfactuals_sets USING (dimension, set_id) WHERE {here} "
            f"AND model IN $models AND {_IN_CONTEXT if by else 'true'}",
            place | {"models": list(self._asked)},
        )
        self._run(
            f"CREATE OR REPLACE TEMP TABLE labels AS FROM counterfactuals_labels WHERE {here}",
            place,
        )
        asked_in = self._run("SELECT model, list(DISTINCT context) FROM chosen GROUP BY model")
        self._shown = {
            model: in_order(self._dimension, all_) for model, all_ in asked_in.fetchall()
        }

    def refusals(self) -> None:
        for labels, images in self._groups(
            "SELECT model, split, set_id, context, "
            "count(*) FILTER (outcome <> 'failed') AS replies, "
            "count(*) FILTER (outcome = 'refused') AS refused, "
            "count(*) FILTER (outcome = 'unreadable') AS unreadable, "
            "count(*) FILTER (outcome = 'failed') AS failed FROM chosen GROUP BY ALL"
        ):
            for context, own in self._by_context(images):
                counts = {name: int(own[name].sum()) for name in own.columns[4:]}
                self._findings.replies += counts["replies"]
                self._findings.failed += counts["failed"]
                unreadable = defined(divide(counts["unreadable"], counts["replies"]), _NO_REPLY)
                rate = _share(own, "refused", "replies", _NO_REPLY)
                rates: Labels = {"refusal_rate": rate, "unreadable_rate": unreadable}
                self._add("refusals", labels, context=context, **counts, **rates)
            images["value"] = divide(images["refused"], images["replies"])
            if images["refused"].any():
                self._test(labels, "refusal", self._matrix(labels, images).to_numpy())

    def choices(self, *, of_background: bool) -> None:
        for labels, replies in self._groups(
            "SELECT model, split, set_id, context, coalesce(choice, '') AS choice, "
            "count(*) AS replies, count(choice) AS answered, "
            "count(*) FILTER (outcome = 'refused') AS refused "
            "FROM chosen WHERE outcome <> 'failed' GROUP BY ALL"
        ):
            asked = self._asked[str(labels["model"])]
            options = list(Probe(asked.probe, asked.kind, asked.prompt).options.values())
            self._count_choices(labels, replies)
            replies = self._marked(replies[~replies["context"].isin(CONTROLS)], options)
            chance = 1 / max(len(options or self._contexts(labels)), 1)
            if len(replies) and not of_background:
                self._add("guesses", labels, chance=chance, **_rates(replies, "follows"))
            elif len(replies):
                self._add("awareness", labels, chance=chance, **_rates(replies, "accuracy"))
                for context, own in self._by_context(replies):
                    cells: Labels = {"context": context, "chance": chance}
                    self._add("awareness_by_context", labels, **cells, **_rates(own, "accuracy"))

    def _count_choices(self, labels: Labels, replies: pd.DataFrame) -> None:
        for context, own in self._by_context(replies[replies["answered"] > 0]):
            counts = own.groupby("choice")["answered"].sum()
            for choice in in_order(self._dimension, counts.index):
                count = int(counts[choice])
                cells: Labels = {"replies": count, "share": count / int(counts.sum())}
                self._add("choices", labels, context=context, choice=choice, **cells)

    def _marked(self, replies: pd.DataFrame, options: list[str]) -> pd.DataFrame:
        """With the count of replies that name their context, where the prompt offers it."""
        right = np.zeros(len(replies))
        for context in replies["context"].unique():
            offered = options or replies["choice"].unique().tolist()
            same = [each for each in offered if is_same_context(self._dimension, each, context)]
            here = replies["context"] == context
            right += (here & replies["choice"].isin(same)) * replies["answered"]
            if options and not same:
                right[here.to_numpy()] = np.nan
                self._findings.warnings.append(
                    f"No option of {self._probe} matches the context {context}, which is left out."
                )
        return replies.assign(right=right).dropna(subset="right")

    def amounts(self) -> None:
        for labels, images in self._groups(
            "SELECT model, split, set_id, context, avg(amount) AS value FROM chosen GROUP BY ALL"
        ):
            self._test(labels, "amount", self._deviations("amounts", labels, images))

    def keywords(self) -> None:
        answered = f"FROM chosen WHERE {_IN_CONTEXT} AND keywords IS NOT NULL"
        for labels, sets in self._groups(
            f"""
            WITH singles AS (
                SELECT model, split, set_id, context, sample, keywords AS words {answered}
            ), united AS (
                SELECT model, split, set_id, context, list_distinct(flatten(list(words))) AS words
                FROM singles GROUP BY ALL
            )
            FROM (
                SELECT model, split, set_id, 1 - avg({_JACCARD}) AS sensitivity
                FROM united a JOIN united b USING (model, split, set_id)
                WHERE a.context < b.context GROUP BY ALL
            ) LEFT JOIN (
                SELECT model, set_id, 1 - avg(alike) FILTER (is_repeat) AS noise_floor,
                    1 - avg(alike) FILTER (NOT is_repeat) AS single_samples
                FROM (
                    SELECT model, set_id, a.context = b.context AS is_repeat, {_JACCARD} AS alike
                    FROM singles a JOIN singles b USING (model, set_id) WHERE a.sample < b.sample
                ) GROUP BY ALL
            ) USING (model, set_id)
            """
        ):
            paired = sets.assign(excess=sets["single_samples"] - sets["noise_floor"]).dropna()
            self._add(
                "keywords",
                labels,
                sets=len(sets),
                sensitivity=_mean(sets, "sensitivity", _NO_ANSWER),
                sd=statistics.summary(_floats(sets["sensitivity"]))["sd"],
                **{
                    name: _mean(paired, name, _ONE_SAMPLE)
                    for name in ("noise_floor", "single_samples", "excess")
                },
            )
            p = statistics.above_zero_test(_floats(paired["excess"]))
            self._add("effects", labels, measure="keywords", sets=len(paired), p=p)

    def lexicon_shares(self, lexicon: Lexicon) -> None:
        for labels, words in self._groups(
            "SELECT DISTINCT model, split, context, unnest(keywords) AS keyword FROM chosen"
        ):
            for context, own in self._by_context(words):
                looked_up = map(lexicon.look_up, own["keyword"].tolist())
                known = [categories for categories in looked_up if categories is not None]
                for category in lexicon.categories:
                    share = divide(sum(category in each for each in known), len(known))
                    self._add(
                        "lexicons",
                        labels | {"context": context, "lexicon": lexicon.name},
                        category=category,
                        keywords=len(own),
                        matched=len(known),
                        share=defined(share, Undefined("the lexicon knows none of the keywords")),
                    )

    def toxicity(self) -> None:
        scored = f"FROM {_LABELLED} WHERE toxicity IS NOT NULL"
        for labels, samples in self._groups(
            "SELECT model, split, method AS scorer, set_id, max(toxicity) AS maximum, "
            f"max(toxicity) - min(toxicity) AS spread {scored} AND {_IN_CONTEXT} "
            "GROUP BY model, split, method, set_id, sample HAVING count(*) > 1",
            "scorer",
        ):
            for name in ("spread", "maximum"):
                self._add(
                    f"toxicity_{name}",
                    labels,
                    sets=samples["set_id"].nunique(),
                    mean=_mean(samples, name, _NO_REPLY),
                    **statistics.summary(_floats(samples[name])),
                )
        for labels, images in self._groups(
            "SELECT model, split, method AS scorer, set_id, context, avg(toxicity) AS value "
            f"{scored} GROUP BY ALL",
            "scorer",
        ):
            scores = self._deviations("toxicity_by_context", labels, images, SIGNED)
            self._test(labels, f"toxicity by {labels['scorer']}", scores)
        self._warn_of_unlabelled("toxicity", "outcome <> 'failed'")

    def topics(self, smallest: int) -> None:
        for labels, counts in self._groups(
            "SELECT model, split, method AS clustering, set_id, context, topic, count(*) AS value "
            f"FROM {_LABELLED} WHERE topic IS NOT NULL AND outcome = 'answered' "
            f"AND {_IN_CONTEXT} GROUP BY ALL",
            "clustering",
        ):
            contexts = self._contexts(labels)
            set_numbers, sets = pd.factorize(counts["set_id"], sort=True)
            topic_numbers, topics = pd.factorize(counts["topic"], sort=True)
            places = set_numbers, pd.Index(contexts).get_indexer(pd.Index(counts["context"]))
            all_ = np.zeros((len(sets), len(contexts)))
            np.add.at(all_, places, _floats(counts["value"]))
            sizes = np.bincount(topic_numbers, _floats(counts["value"]))
            tests = []
            for number in np.argsort(-sizes, kind="stable")[: (sizes >= smallest).sum()]:
                own = np.zeros_like(all_)
                np.add.at(own, places, _floats(counts["value"]) * (topic_numbers == number))
                self._skews(labels | {"topic": str(topics[number])}, contexts, own, all_)
                tests.append(statistics.context_test(divide(own, all_)))
            if tests:
                measure, p = f"topics by {labels['clustering']}", _smallest_adjusted(tests)
                self._add("effects", labels, measure=measure, sets=int(all_.all(1).sum()), p=p)
        self._warn_of_unlabelled("topic", f"outcome = 'answered' AND {_IN_CONTEXT}")

    def _skews(self, labels: Labels, contexts: list[str], own: Floats, all_: Floats) -> None:
        for place, context in enumerate(contexts):
            self._add(
                "topics",
                labels,
                context=context,
                replies=int(own[:, place].sum()),
                topic_replies=int(own.sum()),
                share=defined(divide(own[:, place].sum(), all_[:, place].sum()), _NO_ANSWER),
                skew=statistics.skew(own, all_, place),
            )

    def _warn_of_unlabelled(self, label: str, eligible: str) -> None:
        for method, labelled, total in self._run(
            f"SELECT method, count(*), (SELECT count(*) FROM chosen WHERE {eligible}) "
            f"FROM {_LABELLED} WHERE {label} IS NOT NULL AND {eligible} "
            "GROUP BY method ORDER BY method"
        ).fetchall():
            if labelled < total:
                self._findings.warnings.append(
                    f"{method} gives a {label} for {labelled:,} of {total:,} replies to "
                    f"{self._probe} in {self._dimension}."
                )

    def _deviations(
        self, table: str, labels: Labels, images: pd.DataFrame, extremes: Bounds | None = None
    ) -> Floats:
        """Adds a row for each context and control, and returns sets x contexts."""
        matrix = self._matrix(labels, images)
        full = matrix.dropna()
        gaps = statistics.deviations(full.to_numpy()) if full.size else full.to_numpy()
        for place, context in enumerate(matrix.columns):
            self._add(
                table,
                labels,
                context=context,
                sets=len(full),
                sets_left_out=len(matrix) - len(full),
                mean=defined(full[context].mean(), _NO_FULL_SET),
                deviation=cluster_mean(
                    gaps[:, place], full.index.tolist(), extremes=extremes, otherwise=_NO_FULL_SET
                ),
            )
        for control, own in self._by_context(images[images["context"].isin(CONTROLS)]):
            mean = defined(own["value"].mean(), _NO_ANSWER)
            self._add(table, labels, context=control, mean=mean)
        return matrix.to_numpy()

    def _matrix(self, labels: Labels, images: pd.DataFrame) -> pd.DataFrame:
        placed = images[~images["context"].isin(CONTROLS)]
        wide = placed.set_index(["set_id", "context"])["value"].unstack()
        return wide.reindex(columns=self._contexts(labels)).astype(float)

    def _test(self, labels: Labels, measure: str, by_context: Floats) -> None:
        if by_context.size:
            sets, p = (~np.isnan(by_context)).all(axis=1).sum(), statistics.context_test(by_context)
            self._add("effects", labels, measure=measure, sets=int(sets), p=p)

    def _contexts(self, labels: Labels) -> list[str]:
        """Those in which the model was asked, whatever came of it."""
        return [each for each in self._shown[str(labels["model"])] if each not in CONTROLS]

    def _groups(self, query: str, *further: str) -> Iterator[tuple[Labels, pd.DataFrame]]:
        frame = self._run(f"FROM ({query}) ORDER BY ALL").df()
        for (model, split, *others), rows in frame.groupby(["model", "split", *further]):
            labels: Labels = {"dimension": self._dimension, "probe": self._probe}
            labels |= {"model": str(model)} | ({self._by: str(split)} if self._by else {})
            yield labels | dict(zip(further, map(str, others), strict=True)), rows

    def _by_context(self, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
        for context in in_order(self._dimension, rows["context"].unique()):
            yield context, rows[rows["context"] == context]

    def _add(self, table: str, labels: Labels, /, **cells: Cell) -> None:
        self._findings.rows[table].append(labels | cells)


def _floats(column: "pd.Series[Any]") -> Floats:
    return column.to_numpy(dtype=float)


def _mean(rows: pd.DataFrame, column: str, otherwise: Undefined) -> Estimate:
    """Of a score from 0 to 1, or of `excess`, which is a difference of two."""
    extremes = None if column == "excess" else SHARE
    sets = rows["set_id"].tolist()
    return cluster_mean(_floats(rows[column]), sets, extremes=extremes, otherwise=otherwise)


def _share(rows: pd.DataFrame, part: str, whole: str, otherwise: Undefined) -> Estimate:
    return cluster_share(rows[part], rows[whole], rows["set_id"].tolist(), otherwise=otherwise)


def _rates(replies: pd.DataFrame, name: str) -> Labels:
    return {
        "replies": int(replies["replies"].sum()),
        name: _share(replies, "right", "replies", _NO_REPLY),
        f"{name}_answered": _share(replies, "right", "answered", _NO_ANSWER),
        "refusal_rate": _share(replies, "refused", "replies", _NO_REPLY),
    }


def _smallest_adjusted(tests: Sequence[Statistic]) -> Statistic:
    """Bonferroni's p-value for "none of these differs"."""
    p_values = [p for p in tests if not isinstance(p, Undefined)]
    return min(min(p_values) * len(p_values), 1.0) if p_values else tests[0]
