"""What the titles of columns, and the names in them, suggest in a table of ratings."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

from vvb_core.formats.cells import NO, YES, column_key, name_key

# These stand where a column's title would, in options and in messages.
ROW = "(row)"
NONE = "(none)"
FILE = "(file)"
SHEET = "(sheet)"
KEY = "(key)"
PLACE = "(place)"

ITEM_NAMES = (
    *("item", "item_id", "sample_id", "instance_id", "task_id", "task", "unit", "unit_id"),
    *("image", "image_id", "image_name", "image_path", "image_url", "img", "stimulus", "sample"),
    *("filename", "file", "video", "img_id", "stimulus_id", "video_id", "photo", "picture"),
    *("prompt_id", "question_id", "uid", "id"),
)
RATER_NAMES = (
    *("rater", "reviewer", "annotator", "worker", "coder", "observer", "user"),
    *("rater_id", "reviewer_id", "annotator_id", "worker_id", "user_id", "coder_id"),
    *("participant", "participant_id", "respondent", "respondent_id", "prolific_pid"),
    *("evaluator", "evaluator_id", "labeler", "labeller", "judge", "judge_id", "username"),
)
LABEL_NAMES = (
    *("label", "rating", "answer", "decision", "score", "value", "choice"),
    *("response", "judgment", "judgement", "verdict", "vote", "annotation", "grade"),
)
HEADER_NAMES = (*ITEM_NAMES[:7], "image", "id", *RATER_NAMES[:12], *LABEL_NAMES[:7])
"""The names that tell a header from the rows around it."""

BREAKDOWN_NAMES = ("dimension", "orientation", "system", "condition")
ASSIGNED_COLUMN = "reviewers_assigned"
SYSTEM_WORDS = ("model", "system", "generator", "method", "condition", "variant")
ITEM_PART_WORDS = (
    *SYSTEM_WORDS,
    *("dimension", "orientation", "question", "criterion", "aspect", "seed", "prompt"),
)
"""What tells apart the things that were rated under one name."""
SUMMARY_NAMES = ("total", "totals", "grand total", "sum", "mean", "average", "合计", "总计", "平均")
NEVER_RATINGS = (
    *(*SUMMARY_NAMES, *ITEM_NAMES, *BREAKDOWN_NAMES, ASSIGNED_COLUMN, FILE, SHEET, KEY, PLACE),
    *("annotator_origin", "cluster", "simulated", "note", "notes", "comment", "comments"),
    *("remark", "remarks", "text", "prompt", "scenario", "timestamp", "date"),
)
PERSON_WORDS = (
    *("age", "gender", "sex", "country", "nationality", "culture", "ethnicity", "language"),
    *("region", "group", "team", "site", "role", "expertise", "experience", "education", "name"),
    *("email", "consent", "kind", "type", "source"),
)
BOOKKEEPING_WORDS = (
    *("time", "seconds", "secs", "ms", "rt", "duration", "spent", "date", "timestamp", "at"),
    *("confidence", "note", "notes", "comment", "comments", "feedback", "reason", "rationale"),
    *("explanation", "text", "prompt", "caption", "sentence", "description", "url", "path", "ip"),
    *("id", "seed", "batch", "order", "index", "session", "trial", "version", "status", "split"),
    *("progress", "attention", "weight", "category", "difficulty", "level", "length", "size"),
    *("priority", "rank", "block", "round", "wave", "fold", "number", "position"),
)
DERIVED_WORDS = (
    *("majority", "maj", "consensus", "median", "mode", "mean", "avg", "average", "sum", "total"),
    *("sd", "std", "count", "n", "votes", "final", "agreed", "agreement", "agree", "adjudicated"),
    *("resolved", "aggregate", "aggregated", "agg", "overall", "mos", "gold", "golden", "truth"),
    *("gt", "true", "groundtruth", "reference", "expected", "correct", "target", "actual", "key"),
    *("result", "outcome", "winner", "combined", "pooled", "plurality", "modal"),
    *("mehrheit", "majorité", "mayoría", "maioria", "多数", "共识", "真值"),
)
"""What is worked out from the ratings, or known beforehand, and so is nobody's rating."""

_RATER_LIKE = re.compile(
    r"(rater|reviewer|annotator|worker|coder|observer|user|judge|evaluator|expert|human"
    r"|participant|respondent|labell?er)s?(?![a-z]).*|(r|h|ann)[ _-]?\d+|\S+@\S+"
    r"|[\d/.-]+[ t]\d+:\d\d.*|\d{4}-\d\d-\d\d"
)
_ITEM_LIKE = re.compile(
    r"(q|question|item|image|img|pic|picture|photo|stimulus|stim|sample|prompt|video|clip|task)"
    r"[ _.#-]*\d.*|.*\?.*"
    r"|(image[ _])?(quality|alignment|realism|fidelity|aesthetics?|relevance|fluency|coherence)"
)
_FILE_NAME = re.compile(r".+\.(png|jpe?g|webp|avif|gif|bmp|tiff?|mp[34]|wav|txt|pdf)", re.I)
_LABEL_WORDS = {
    *(YES | NO) - {"0", "1", "y", "n"},
    *("unsure", "maybe", "tie", "neither", "both", "good", "bad", "real", "fake", "agree"),
    *("disagree", "positive", "negative", "neutral", "low", "high", "votes", "count"),
}


@lru_cache(maxsize=32)
def _keys(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(column_key, names))


def is_named(title: str, names: tuple[str, ...]) -> bool:
    return column_key(title) in _keys(names)


def words_of(title: str) -> list[str]:
    """`WorkTime_2` is work, time and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def has_word(title: str, words: Collection[str]) -> bool:
    return any(word in words for word in words_of(title))


def ends_with_word(title: str, words: Collection[str]) -> bool:
    """The last word says what a column holds: `lead_time` a time, `prompt_fit` no prompt."""
    return any(word in words for word in words_of(title)[-1:])


def is_file_name(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(name))


def look_like_raters(names: Iterable[str]) -> bool:
    return _most(bool(_RATER_LIKE.fullmatch(name_key(name))) for name in names)


def look_like_items(names: Iterable[str]) -> bool:
    return _most(bool(_ITEM_LIKE.fullmatch(name_key(name))) or is_file_name(name) for name in names)


def look_like_labels(names: Iterable[str]) -> bool:
    return _most(has_word(name, _LABEL_WORDS) for name in names)


def outside_the_series(wording: dict[str, str]) -> list[str]:
    """The titles that break a series such as `Q1`, `Q2`, `Q3`, if most are in one."""
    stems = {
        title: re.sub(r"[\d\s()]+", "", re.split(r" - | \[", name_key(text))[0])
        for title, text in wording.items()
    }
    stem, count = Counter(stems.values()).most_common(1)[0]
    is_series = count >= 3 and 2 * count > len(stems)
    return [title for title in stems if stems[title] != stem] if is_series else []


def _most(found: Iterable[bool]) -> bool:
    answers = list(found)
    return 2 * sum(answers) > len(answers)
