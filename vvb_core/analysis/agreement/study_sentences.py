"""What a study's design and its reviewers' conduct add to the findings, in plain words."""

from collections.abc import Iterator

from vvb_core.analysis.agreement.results import Agreement, Part
from vvb_core.analysis.agreement.study_about import AboutStudy
from vvb_core.errors import some_of
from vvb_core.studies.design import Design
from vvb_core.studies.exclusions import exclusions_in_words
from vvb_core.studies.monitor import TOO_FAST_MS
from vvb_core.studies.record import StudyRecord
from vvb_core.wording import counted

_SCOPES = {
    "disagreement": "Only on images where SAE and IAE disagree",
    "picked": "Only on the images that were picked",
}


def scope_of(design: Design) -> str | None:
    """The images that the figures describe, if others had no chance of being drawn."""
    return _SCOPES.get(design.sampling)


def scoped(sentence: str, design: Design) -> str:
    scope = scope_of(design)
    return f"{scope}: {sentence}" if scope else sentence


def cards_verdict(about: AboutStudy, found: Agreement, with_cards: Part | None) -> Iterator[str]:
    """Agreement over all items, and over those that had a card."""
    if with_cards is None or not about.decisions:
        return
    pairs = [
        (f"{found.titles[key]}'s agreement", judge.accuracy, with_cards.models[key].accuracy, ".1%")
        for key, judge in found.models.items()
    ]
    pairs.append(("alpha", found.humans.alpha_nominal, with_cards.humans.alpha_nominal, "z.3f"))
    figures = [
        f"{name} is {rest:{form}} (over all items, {everything:{form}})"
        for name, everything, rest, form in pairs
        if isinstance(everything, float) and isinstance(rest, float)
    ]
    rest_of_items = counted(about.items - about.items_without_cards, "item")
    yield (
        f"Of {counted(about.items, 'item')}, {about.items_without_cards:,} had no card, so the "
        "answer was no unless a reviewer added evidence."
        + (f" On the other {rest_of_items}, {'; '.join(figures)}." if figures else "")
    )


def design_warnings(about: AboutStudy, record: StudyRecord) -> Iterator[str]:
    if about.missing_decisions:
        total = about.decisions + about.missing_decisions
        share = f"{about.missing_decisions:,} of {total:,} decisions"
        yield (
            f"Provisional: {share} are still missing, and every figure may change. Do not stop "
            "the study because of what it shows now."
            if about.provisional
            else f"{share} are missing. A missing decision is never counted as a no."
        )
    if record.design.show_verifiers:
        yield "This is an audit: reviewers saw the verifiers' verdicts, so they were not blind."
    if about.imported_decisions:
        yield (
            f"{counted(about.imported_decisions, 'decision')} came from a spreadsheet, whose "
            "sample ids show the system and the condition, so the study does not count as blind."
        )
    own = {*record.methods, *(f"{record.evaluation}/{method}" for method in record.methods)}
    later = [each.title for key, each in about.judges.items() if key not in own]
    if later and about.items_without_cards:
        yield (
            f"Reviewers judged the cards that the study's own methods proposed. What only "
            f"{' or '.join(later)} sees counts against it unless a reviewer added it, so a direct "
            "study is the fairer test."
        )
    if about.sampling == "disagreement":
        yield (
            "Images on which SAE and IAE agree had no chance of being drawn, so no weighting can "
            "give a judge's agreement over all images. A focused study can."
        )
    yield from departures(about, record)


def departures(about: AboutStudy, record: StudyRecord) -> Iterator[str]:
    """Who and what was left out, and what was kept although it looks careless."""
    if excluded := exclusions_in_words(record):
        yield excluded
    if about.left_out_images:
        yield f"The organiser left out {counted(about.left_out_images, 'image')} after the draw."
    if about.too_fast_answers:
        yield (
            f"The figures include {counted(about.too_fast_answers, 'answer')} given in under "
            f"{TOO_FAST_MS / 1000:g} s, which is too fast to read the question and see the image."
        )
    if about.failed_checks:
        yield f"Reviewers who count failed {counted(about.failed_checks, 'attention check')}."
    if about.flagged_through:
        yield (
            f"{counted(len(about.flagged_through), 'reviewer')} "
            f"({some_of(about.flagged_through)}) flagged most of their images instead of judging "
            "them, which makes a majority harder to reach."
        )
