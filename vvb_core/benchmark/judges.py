"""A judge is anything that says yes or no about an image and an orientation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Judge:
    """All that a chart, a page or a report may know of a judge. None of them asks for its kind."""

    name: str
    """As commands, links and exports name it: `run/iae`, `my-vlm`, `pilot`."""
    method: str
    """`sae`, `iae`, `table` or `people`. Two judges can share one."""
    title: str
    """For a legend or a sentence: `IAE`, `my-vlm`, `People (pilot)`."""
    description: str
    """What it is, as a phrase that can follow its title and a colon."""
    source: str
    """The evaluation, table or study that it belongs to. That name stands for all its judges."""
    source_title: str
    """The same as a phrase: `evaluation run`, `table my-vlm`, `study pilot`."""
    simulated: bool = False
    evaluation: str | None = None
    """Set if verifiers decided, so that their single votes and their evidence can be read."""
    why_no_scores: str | None = None
    """Set if scores from its decisions would mislead: the reason, as a clause."""

    @property
    def label(self) -> str:
        """For a list of all the workspace's judges."""
        title = self.title if self.evaluation is None else f"{self.title} ({self.source})"
        return f"{title}, simulated" if self.simulated else title


def titles_of(judges: Sequence[Judge]) -> dict[str, str]:
    """Each judge's title by its name, with its source added where two would read the same."""
    uses = Counter(each.title for each in judges)
    return {
        each.name: each.title if uses[each.title] == 1 else f"{each.title} ({each.source})"
        for each in judges
    }
