"""A study worked out in full but not yet stored, so that its workload can be seen first."""

from dataclasses import dataclass
from pathlib import Path

from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.errors import InputError, some_of
from vvb_core.store.assessments import read_assessments
from vvb_core.store.evaluations import Evaluation, find_evaluation
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError
from vvb_core.store.samples import ResolvedSample, resolved_samples
from vvb_core.store.workspace import Workspace
from vvb_core.studies.assignment import assign
from vvb_core.studies.attention import plan_attention_checks
from vvb_core.studies.design import Design, StudyKind
from vvb_core.studies.questions import Question
from vvb_core.studies.sampling import Drawn, draw
from vvb_core.studies.workload import Workload, estimate_workload
from vvb_core.wording import counted


@dataclass(frozen=True)
class Draft:
    design: Design
    evaluation: Evaluation
    kind: StudyKind
    population: int
    drawn: list[Drawn]
    assessments: list[dict[Method, Assessment]]
    loads: list[list[int]]
    """Each reviewer's images, as places in `drawn`."""
    attention_checks: dict[int, Question]

    @property
    def workload(self) -> Workload:
        return estimate_workload(self.assessments, self.kind, self.design)

    @property
    def notices(self) -> list[str]:
        notices = []
        if self.kind == "direct":
            notices.append(
                "This evaluation has votes but no evidence text, so reviewers are asked "
                "directly whether each image supports each orientation."
            )
        if wordless := sum(each.resolved.sentence is None for each in self.drawn):
            notices.append(
                f"{counted(wordless, 'image')} will be shown without the scenario's sentence, "
                "which the verifiers had. Import scenarios.jsonl or a manifest first to show it."
            )
        if self.design.reviewers_per_image % 2 == 0:
            notices.append("An even number of reviewers can tie; a tie has no majority.")
        return notices


def draft_study(workspace: Workspace, design: Design, evaluation_name: str | None = None) -> Draft:
    design.check()
    with workspace.results.read() as connection:
        evaluation = find_evaluation(connection, evaluation_name)
        resolved = resolved_samples(connection, evaluation)
    population, drawn = _draw_readable(workspace, _eligible(resolved, design), design, evaluation)
    samples = [each.resolved.sample for each in drawn]
    with workspace.results.read() as connection:
        stored = read_assessments(connection, evaluation, [each.sample_id for each in samples])
    assessments = [
        {method: each for method, each in sorted(stored[sample.sample_id].items()) if each.resolved}
        for sample in samples
    ]
    has_text = all(each.has_text for methods in assessments for each in methods.values())
    if not has_text and (design.show_verifiers or design.attention_checks):
        raise InputError(
            f"The evaluation {evaluation.title} has votes but no evidence text, which an audit "
            "and attention checks need. Import its run folder, or do without them."
        )
    loads = assign(design.images, design.reviewers, design.reviewers_per_image, design.seed)
    checks = plan_attention_checks([s.scenario_id for s in samples], assessments, loads, design)
    kind: StudyKind = "evidence" if has_text else "direct"
    return Draft(design, evaluation, kind, population, drawn, assessments, loads, checks)


def _eligible(resolved: list[ResolvedSample], design: Design) -> list[ResolvedSample]:
    if design.sampling == "disagreement":
        return [each for each in resolved if each.methods_disagree]
    if design.sampling == "picked":
        picks = set(design.picks)
        return [each for each in resolved if each.sample.sample_id in picks]
    return resolved


def _draw_readable(
    workspace: Workspace, population: list[ResolvedSample], design: Design, evaluation: Evaluation
) -> tuple[int, list[Drawn]]:
    """Only the drawn files are read. A bad one leaves the population, and the draw is repeated."""
    population = [each for each in population if _is_there(workspace, each.image)]
    readable: dict[ImageRef, bool] = {}
    while len(population) >= design.images:
        drawn = draw(population, design)
        images = {each.resolved.image for each in drawn}
        readable |= {image: _is_intact(workspace, image) for image in images - readable.keys()}
        if all(readable[image] for image in images):
            return len(population), drawn
        population = [each for each in population if readable.get(each.image, True)]
    if design.sampling == "picked":
        unusable = sorted(set(design.picks) - {each.sample.sample_id for each in population})
        raise InputError(
            f"These picks have no readable image, or {evaluation.title} did not resolve them: "
            f"{some_of(unusable)}. Leave them out."
        )
    which = " on which SAE and IAE disagree" if design.sampling == "disagreement" else ""
    remedy = f"Ask for at most {len(population)}" if population else "Import its images first"
    raise InputError(
        f"The study needs {counted(design.images, 'image')}, but {evaluation.title} has resolved "
        f"only {counted(len(population), 'readable image')}{which}. {remedy}."
    )


def _is_there(workspace: Workspace, image: ImageRef) -> bool:
    if image.linked_path and Path(image.linked_path).exists():
        return True
    return workspace.images.path(image.sha256).exists()


def _is_intact(workspace: Workspace, image: ImageRef) -> bool:
    try:
        workspace.images.read(image)  # It was decoded on import, so the same bytes still decode.
    except UnreadableImageError:
        return False
    return True
