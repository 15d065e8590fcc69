"""The sensitivity checks in sentences."""

from collections.abc import Iterable, Sequence

from vvb_core.analysis.findings import kept, same_direction
from vvb_core.analysis.rows import Dissent, RuleSensitivity, SourceSensitivity
from vvb_core.analysis.verifiers import total_dissent
from vvb_core.stats.scores import Counts, score_change
from vvb_core.wording import counted


def rule_findings(rows: Sequence[RuleSensitivity]) -> list[str]:
    texts = []
    for judge in dict.fromkeys(row.judge for row in rows):
        own = [row for row in rows if row.judge == judge]
        majority = {r.cell: r.counts for r in own if r.rule == "majority" and r.counts.supported}
        pairs = [(row.cell, majority[row.cell], row.counts) for row in own if row.cell in majority]
        if pairs:
            turned = {cell for cell, *counts in pairs if not same_direction(*counts)}
            texts.append(
                f"Under {judge.title}, {kept(len(majority) - len(turned), len(majority))} under "
                "every rule and every verifier alone. "
                f"The largest move is {_largest(p[1:] for p in pairs)}."
            )
    return texts


def source_findings(rows: Sequence[SourceSensitivity]) -> list[str]:
    texts = []
    for judge in dict.fromkeys(row.judge for row in rows):
        own = [row for row in rows if row.judge == judge and row.counts.supported]
        source = {row.cell: row.counts for row in own if row.subset == "source"}
        pairs = [
            (source[r.cell], r.counts) for r in own if r.subset == "other" and r.cell in source
        ]
        if pairs:
            same = sum(same_direction(*pair) for pair in pairs)
            texts.append(
                f"Under {judge.title}, {kept(same, len(pairs))} from one set of scenarios to "
                f"the other. The largest gap is {_largest(pairs)}."
            )
    return texts


def dissent_findings(rows: Sequence[Dissent]) -> list[str]:
    texts = []
    for judge in dict.fromkeys(row.judge for row in rows):
        totals = [each for each in total_dissent(rows) if each.judge == judge and each.votes]
        if not totals:
            continue
        split, votes = totals[0].split_decisions, totals[0].votes
        text = (
            f"Under {judge.title}, the verifiers split on {split:,} of "
            f"{counted(votes, 'decision')} ({split / votes:.1%})."
        )
        if split:
            shares = (f"{e.verifier} in {(e.lone_yes + e.lone_no) / split:.0%}" for e in totals)
            text += f" Of those, the one outvoted was {', '.join(shares)}."
        texts.append(text)
    return texts


def _largest(pairs: Iterable[tuple[Counts, Counts]]) -> str:
    return f"{max(abs(score_change(*pair) or 0) for pair in pairs):.2f}"
