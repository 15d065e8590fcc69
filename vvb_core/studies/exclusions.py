"""Why reviewers were excluded, as far as a report may say. The organiser's reason is private."""

from collections import Counter

from vvb_core.studies.record import StudyRecord
from vvb_core.wording import counted

CATEGORIES = {
    "unfinished": "did not finish",
    "withdrew": "withdrew",
    "attention": "failed attention checks",
    "too-fast": "answered too fast",
    "ineligible": "did not meet the study's criteria",
    "technical": "had a technical problem",
    "other": "for another reason",
}
"""The words that follow a count of reviewers, by the category's name."""


def exclusion_counts(record: StudyRecord) -> dict[str, int]:
    """How many reviewers were excluded under each category that has any."""
    found = Counter(each.excluded_category for each in record.reviewers if not each.counts)
    return {category: found[category] for category in CATEGORIES if found[category]}


def exclusions_in_words(record: StudyRecord) -> str:
    """Such as "2 reviewers were excluded: 1 did not finish, 1 withdrew." Empty if none was."""
    counts = exclusion_counts(record)
    if not (total := sum(counts.values())):
        return ""
    excluded = f"{counted(total, 'reviewer was', 'reviewers were')} excluded"
    if counts.keys() == {"other"}:
        return f"{excluded}."
    why = ", ".join(f"{count:,} {CATEGORIES[category]}" for category, count in counts.items())
    return f"{excluded}: {why}."
