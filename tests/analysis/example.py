"""Workspaces whose votes are written out by the test."""

import numpy as np

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import sample_of
from vvb_core.store import rows
from vvb_core.store.changes import Changes
from vvb_core.store.workspace import Workspace

EVALUATION = "trial"
VERIFIERS = ("ann", "bob", "cy")
EN, ZH, EN_US, EN_CN = "en_us__none", "zh_cn__none", "en_us__us", "en_us__cn"
_MASKS = {"N": 0, "H": 1, "L": 2, "B": 3, "?": None}


def masks(answers):
    """One letter a verifier, on power distance: High, Low, Both, Neither, or ? for no answer."""
    return [_MASKS[letter] for letter in answers] if isinstance(answers, str) else answers


def build(folder, samples, *, verifiers=VERIFIERS, simulated=None, name=EVALUATION):
    """Each sample is (system, scenario, condition, SAE, IAE); a method that was not run is None."""
    new, seen = (
        [rows.EvaluationRow("", name, verifiers, "test", "2026-01-01", None, simulated)],
        set(),
    )
    for number, (system, scenario, condition, *answers) in enumerate(samples):
        sample = sample_of(system, scenario, Condition.parse(condition))
        if sample in seen:
            sample = sample._replace(sample_id=f"another-{number}")
        seen.add(sample)
        new += [rows.ScenarioRow("", scenario), rows.SampleRow("", *sample)]
        for method, given in zip(METHODS, answers, strict=True):
            if given is not None:
                new.append(rows.VoteRow("", name, sample.sample_id, method, *masks(given)))
    workspace = Workspace(folder)
    with Changes() as changes, workspace.results.write() as connection:
        changes.add(new)
        changes.apply(connection)
    return workspace


def series(system, condition, states):
    """One sample a letter, in scenarios s00, s01, ..., unanimous under both methods; - is none."""
    return [
        (system, f"s{number:02}", condition, letter * 3, letter * 3)
        for number, letter in enumerate(states)
        if letter != "-"
    ]


def irregular_samples(seed=3):
    """Unequal strata, unknown sources, a user's own language and cue, gaps, failures, repeats."""
    random = np.random.default_rng(seed)
    scenarios = [
        *(f"x_pdi_{number}" for number in range(11)),
        *(f"x_ivr_{number}" for number in range(4)),
        *(f"own{number}" for number in range(7)),
    ]
    shared = [EN, EN_US, "en_us__br", "pt_br__none"]
    conditions = {"bare": shared, "refined": shared, "wide": [*shared, "pt_br__br"]}

    def answers():
        shown = random.random(12) < 0.4
        votes = shown ^ (random.random((3, 12)) < 0.15)
        packed = (votes << np.arange(12)).sum(axis=1).tolist()
        return [None if random.random() < 0.02 else each for each in packed]

    return [
        (system, scenario, condition, answers(), answers())
        for system, own in conditions.items()
        for condition in own
        for scenario in scenarios
        for _ in range(random.choice(3, p=[0.06, 0.88, 0.06]))
    ]


def cell(table, system, method="iae", dimension="PDI"):
    [row] = [
        r for r in table if (r.system, r.judge.method, r.dimension) == (system, method, dimension)
    ]
    return row


def add_table_judge(workspace, name, decisions, *, simulated=None):
    """Each decision is (sample id, orientation, supported)."""
    with workspace.results.write() as connection:
        connection.execute(
            "INSERT INTO judges (judge, source, simulated, added_at) VALUES (?, ?, ?, now())",
            [name, f"{name}.csv", simulated],
        )
        connection.executemany(
            "INSERT INTO judge_decisions (judge, sample_id, orientation, supported) "
            "VALUES (?, ?, ?, ?)",
            [(name, *each) for each in decisions],
        )


def power_decisions(system, condition, states):
    """As `series`, for a table. h is a yes on the high end, with no row for the low end."""
    ends = {"H": (True, False), "L": (False, True), "B": (True, True), "N": (False, False)}
    return [
        (f"{system}__s{number:02}__{condition}", orientation, supported)
        for number, letter in enumerate(states)
        for orientation, supported in zip(
            ("high_power_distance", "low_power_distance"),
            (ends | {"h": (True,), "-": ()})[letter],
            strict=False,
        )
    ]


def give_sentences(workspace, sentences):
    with workspace.results.write() as connection:
        for scenario, sentence in sentences.items():
            query = "UPDATE scenarios SET sentence = ? WHERE scenario_id = ?"
            connection.execute(query, [sentence, scenario])
