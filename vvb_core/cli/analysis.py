"""`vvb analyze` and `vvb findings`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vvb_core.benchmark.resampling import REPLICATES, SEED
from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    EvaluationOption,
    JsonOption,
    JudgeOption,
    WorkspaceOption,
)
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError

if TYPE_CHECKING:
    from vvb_core.analysis.base import Analysis

PublishedOption = Annotated[
    bool, typer.Option("--published", help="Use the paper's results instead of the workspace.")
]
RetiredOption = Annotated[
    bool, typer.Option("--include-retired", help="Score removed and replaced scenarios too.")
]


def analyze(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the tables.")],
    evaluation: EvaluationOption = None,
    judge: JudgeOption = None,
    include_retired: RetiredOption = False,
    replicates: Annotated[
        int, typer.Option(metavar="N", help="Bootstrap replicates; 0 for no intervals.")
    ] = REPLICATES,
    seed: Annotated[int, typer.Option(metavar="N", help="The bootstrap's seed.")] = SEED,
    always_bootstrap: Annotated[
        bool,
        typer.Option(
            "--always-bootstrap",
            help="Replay the authors' script: its intervals even where they cover under 95%.",
        ),
    ] = False,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write the release's eight tables, and the distances between systems."""
    from vvb_core.analysis import evaluated
    from vvb_core.reports.release_tables import write_release_tables
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace

    analysis = evaluated.analyze(
        Workspace(workspace),
        evaluation,
        judges=judge or (),
        include_retired=include_retired,
        replicates=replicates,
        seed=seed,
        always_bootstrap=always_bootstrap,
    )
    paths = write_release_tables(analysis, Destination(out, force=force))
    print(f"{analysis.source.label}.")
    print(analysis.describe(analysis.pool()))
    print(f"Wrote to {out}: {', '.join(path.name for path in paths)}")
    for caveat in analysis.caveats:
        note(caveat)


def findings(
    published: PublishedOption = False,
    evaluation: EvaluationOption = None,
    judge: JudgeOption = None,
    include_retired: RetiredOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Say how alike the systems are, and how far languages and prompts move their scores."""
    from vvb_core.analysis import findings as found
    from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD
    from vvb_core.reports.release_tables import findings_json

    # The JSON holds no interval, so it can do without the bootstrap.
    analysis = chosen_analysis(
        workspace,
        evaluation,
        published,
        judges=judge or (),
        include_retired=include_retired,
        replicates=0 if as_json else REPLICATES,
    )
    if not analysis.main_systems:
        note("Every system is a control. Change that with `vvb systems set ID --no-control`.")
    if as_json:
        print_json(findings_json(analysis))
        return
    print(f"{analysis.source.label}.")
    print(analysis.describe(analysis.pool(analysis.main_systems)), end="\n\n")
    for finding in found.findings(analysis):
        print(f"- {finding.text}")
    if summaries := found.contrast_summaries(analysis):
        print()
        small = f"Change below {CHANGE_THRESHOLD:.2f}"
        print_table(
            ("Contrast", "Judge", "Scores", "Keep direction", small, "By noise", "Median |change|"),
            (
                (
                    *(each.contrast.name, each.judge.title, each.cells),
                    *(each.kept_direction, each.below_threshold),
                    f"{each.below_threshold_if_no_effect:.1f}",
                    "undefined" if each.cells == 0 else f"{each.median_abs_change:.3f}",
                )
                for each in summaries
            ),
        )


def chosen_analysis(
    workspace: Path,
    evaluation: str | None,
    published: bool,
    *,
    judges: Sequence[str] = (),
    include_retired: bool = False,
    replicates: int = REPLICATES,
) -> "Analysis":
    if published:
        from vvb_core.analysis.published import published_analysis

        if evaluation is not None or judges:
            other = "--judge" if judges else "--evaluation"
            raise InputError(f"Give --published or {other}, not both.")
        return published_analysis()
    from vvb_core.analysis import evaluated
    from vvb_core.store.workspace import Workspace

    analysis = evaluated.analyze(
        Workspace(workspace),
        evaluation,
        judges=judges,
        include_retired=include_retired,
        replicates=replicates,
    )
    for caveat in analysis.caveats:
        note(caveat)
    return analysis
