"""ValueGround's report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from vvb_core.companions.choosing import grouped
from vvb_core.companions.report import Cell, Column, Record, Report, Table
from vvb_core.companions.storing import stored
from vvb_core.companions.valueground import COMPANION, measures
from vvb_core.companions.valueground.listings import listings
from vvb_core.companions.valueground.measures import T
from vvb_core.companions.valueground.pairs import pairs_in_use
from vvb_core.companions.valueground.rows import Answer, Gold
from vvb_core.companions.valueground.scoring import Results, Scored, score
from vvb_core.companions.valueground.vocabulary import MEAN, RULES, SETTING_MEANINGS, SETTINGS, Rule
from vvb_core.errors import some_of
from vvb_core.reports.tables import Style
from vvb_core.stats.clusters import Interval
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_MODEL, _SETTING = Column("model", "Model"), Column("setting", "Setting")
_COUNTRY = Column("country", "Country")
MARGINS = {"below 0.2": 0.2, "0.2 to 0.5": 0.5, "0.5 or more": float("inf")}


def _estimate(key: str, title: str, style: Style = "share") -> Column:
    return Column(key, title, style, interval=True)


_ACCURACY = [Column("replies", "Replies", "count"), _estimate("accuracy", "Accuracy")]
_MATCHED = Column("matched", "Matched", "count")
_DROP = [
    _estimate("text", "Text"),
    _estimate("visual", "Visual"),
    _estimate("drop", "Text minus visual", "points"),
]


def load_results(workspace: Workspace, rule: Rule = "mean") -> Results:
    in_use = pairs_in_use(workspace)
    with workspace.results.read() as connection:
        gold, answers = stored(connection, Gold), stored(connection, Answer)
    return score(in_use, gold, answers, rule)


def valueground_report(results: Results) -> Report:
    tables = {table.key: table for table in _tables(results)}
    return Report(
        companion=COMPANION,
        simulated=results.simulated,
        summary=_summary(results, tables["comparison"]),
        tables=list(tables.values()),
        facts=_facts(results),
        warnings=list(_warnings(results)),
        listings=listings(results),
    )


def _by_model(
    things: Sequence[T], measure: Callable[[Sequence[T]], dict[str, Cell]], **labels: str
) -> list[Record]:
    parts = grouped(things, lambda each: each.model)
    if len(parts) > 1:
        parts[MEAN] = list(things)
    return [{**labels, "model": model, **measure(own)} for model, own in parts.items()]


def _tables(results: Results) -> Iterator[Table]:
    found = grouped(results.scored, lambda each: each.answer.setting)
    settings = {setting: found[setting] for setting in SETTINGS if setting in found}

    def by_setting(measure: Callable[[Sequence[Scored]], dict[str, Cell]]) -> list[Record]:
        parts = settings.items()
        return [row for setting, own in parts for row in _by_model(own, measure, setting=setting)]

    def split(column: str, part: Callable[[Scored], str], order: Sequence[str]) -> list[Record]:
        parts = {setting: grouped(own, part) for setting, own in settings.items()}
        return [
            row
            for name in order
            for setting, own in parts.items()
            for row in _by_model(
                own.get(name, []), measures.accuracy, setting=setting, **{column: name}
            )
        ]

    yield Table(
        "accuracy",
        "Accuracy and refusals",
        "Over both orders; chance is 50%. A refused or unreadable reply counts as wrong. "
        f"A failed request is left out. {' '.join(SETTING_MEANINGS.values())}",
        [
            *(_SETTING, _MODEL, *_ACCURACY),
            _estimate("accuracy_answered", "When answered"),
            _estimate("refusal_rate", "Refused"),
            _estimate("unreadable_rate", "Unreadable"),
            Column("failed", "Failed", "count"),
        ],
        by_setting(lambda own: measures.accuracy(own) | measures.refusals(own)),
    )
    yield Table(
        "comparison",
        "Text against pictures",
        "On the items with a reply in both settings. A refused or unreadable one counts as wrong.",
        [_MODEL, _MATCHED, *_DROP],
        _by_model(results.matches, measures.text_against_visual),
    )
    yield Table(
        "reversals",
        "Reversals",
        "On the items answered in both settings, in the same order. Harmful: right as text and "
        "wrong as pictures. Text minus visual equals harmful minus beneficial.",
        [
            *(_MODEL, _MATCHED),
            *(_estimate(kind, kind.title()) for kind in ("reversed", "harmful", "beneficial")),
            *_DROP,
        ],
        _by_model(results.matches, measures.reversals),
    )
    yield Table(
        "position",
        "Position bias",
        "Without bias, the first position is chosen in 50% of answers. In the alignment setting, "
        "which asks whether the images stand in the options' order, it is the answer “aligned”. "
        "Alike: the same option, whichever came first.",
        [
            *(_SETTING, _MODEL, Column("answered", "Answered", "count")),
            _estimate("first_position", "First position"),
            Column("both_orders", "Items answered in both orders", "count"),
            _estimate("consistent", "Alike in both"),
        ],
        by_setting(measures.position_bias),
    )
    yield Table(
        "by_country",
        "Accuracy by country",
        "How often a model matches the survey. It says nothing of any person in that country.",
        [_COUNTRY, _SETTING, _MODEL, *_ACCURACY],
        split("country", attrgetter("answer.country"), _countries(results)),
    )
    yield Table(
        "by_margin",
        "Accuracy by the survey's margin",
        "A margin of 0 is an evenly split country, and 1 a unanimous one.",
        [Column("margin", "Margin"), _SETTING, _MODEL, *_ACCURACY],
        split("margin", margin_band, list(MARGINS)),
    )
    yield _gold_table(results)


def margin_band(scored: Scored) -> str:
    gold = scored.trial.gold
    if gold is None or gold.margin is None:
        return ""
    return next(name for name, below in MARGINS.items() if gold.margin < below)


def _countries(results: Results) -> list[str]:
    return sorted({each.answer.country for each in results.scored} - {""})


def _gold_asked(results: Results) -> list[Gold]:
    """Of the countries that models were asked about; before any was, of all."""
    countries = set(_countries(results))
    return [each for each in results.gold if each.country in countries or not countries]


def _gold_table(results: Results) -> Table:
    titles = {"a": "Option A", "b": "Option B", "tie": "Tied", "none": "No valid answer"}
    rows: list[Record] = []
    for country, own in sorted(grouped(_gold_asked(results), attrgetter("country")).items()):
        counts = Counter[str](each.label_by(results.rule) for each in own)
        differ = sum(each.label_by("mean") != each.label_by("half") for each in own)
        rows.append({"country": country, "rules_differ": differ} | {k: counts[k] for k in titles})
    titles["rules_differ"] = "The two rules differ"
    return Table(
        "labels",
        "Gold labels",
        "Of the questions in use. A tie, or no valid answer, drops the item.",
        [_COUNTRY, *(Column(key, title, "count") for key, title in titles.items())],
        rows,
    )


def _summary(results: Results, comparison: Table) -> str:
    models = len({each.model for each in results.matches})
    if not models:
        if any(each.replied for each in results.scored):
            return "No item has a reply in both the text and the visual setting yet."
        return "No model has replied yet."
    row = comparison.rows[-1]
    text, visual, drop = (comparison.entry(row, key) for key in ("text", "visual", "drop"))
    assert text
    assert visual
    assert drop
    subject = f"On average, {models} models match" if models > 1 else f"{row['model']} matches"
    finding = f"{subject} the survey in {text.text} of cases as text and {visual.text} as pictures"
    if not isinstance(drop.interval, Interval):
        return f"{finding}."
    low, high = drop.interval.low, drop.interval.high
    verdict = "no clear difference"
    if low > 0 or high < 0:
        verdict = f"pictures {'lower' if low > 0 else 'raise'} accuracy"
    return f"{finding}: {verdict} (text minus visual {drop.text} points {drop.interval_text})."


def _facts(results: Results) -> dict[str, str]:
    labels = Counter(each.label_by(results.rule) for each in _gold_asked(results))
    countries = len({each.country for each in _gold_asked(results)})
    return {
        "Items": (
            f"{labels['a'] + labels['b']:,}, from {counted(len(results.pairs), 'question')} and "
            f"{counted(countries, 'country', 'countries')}, each in both orders"
        ),
        "Dropped": f"{labels['tie']:,} tied, {labels['none']:,} with no valid answer",
        "Gold rule": f"{results.rule}: {RULES[results.rule]}",
        "Intervals": "95%, with each question one cluster: Korn and Graubard's for shares, and "
        "a jackknife for text minus visual",
    }


def _warnings(results: Results) -> Iterator[str]:
    if failed := sum(not each.replied for each in results.scored):
        yield (
            f"Left out: {counted(failed, 'request')} that failed or reached the token limit. "
            "--retry-failed makes the failed ones again."
        )
    replies = Counter((each.model, each.answer.setting) for each in results.scored if each.replied)
    items = sum(each.label_by(results.rule) in ("a", "b") for each in _gold_asked(results))
    short = [
        f"{model} ({setting}, {count:,} of {expected:,})"
        for model in sorted({each.model for each in results.scored})
        for setting in sorted({setting for _, setting in replies})
        for expected in [2 * (len(results.pairs) if setting == "alignment" else items)]
        if (count := replies[model, setting]) < expected
    ]
    if short:
        yield f"Replies are incomplete, so figures may rest on different items: {some_of(short)}"
    if results.set_aside:
        yield (
            f"Set aside: {counted(results.set_aside, 'answer')} to a pair that is not in use, or "
            "to an item with no label under this rule."
        )
    if results.rule == "half" and any(each.half_label is None for each in results.gold):
        yield "Some labels came from a table with no half_label, and are used as they were given."
