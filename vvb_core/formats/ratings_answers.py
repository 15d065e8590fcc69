"""Which texts in a table are labels, which are one label, and which mean that none was given."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import (
    NO_AND_YES,
    NO_ANSWER,
    as_number,
    as_yes_or_no,
    is_missing_code,
    label_key,
    list_in,
)
from vvb_core.formats.ratings_labels import Scale, declared_scale, scale_of
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.reading import Reading, UnclearReadingError

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_ANCHORED_NUMBER = re.compile(
    r"(-?\d{1,3})\s*(?:[-–=:.)]\s*|\(|\s)[^\W\d].*|[^\W\d][^()]*\((-?\d{1,3})\)"
)
_USUAL_PAIRS = (*map(set, NO_AND_YES), {"f", "t"})
_MAYBE_NO_ANSWER = ("?", "none", "missing", "nil", "<na>", "--")
_SAID_FOR_NO_ANSWER = {
    *("no answer", "no response", "not answered", "not applicable", "prefer not to say"),
    *("prefer not to answer", "don't know", "don’t know", "dont know", "do not know"),
    *("i don't know", "keine angabe", "weiß nicht", "ne sais pas", "no sé", "不适用", "未作答"),
}


@dataclass(frozen=True, kw_only=True)
class Answers:
    scale: Scale
    places: dict[str, int]
    """The place on the scale of every text that is an answer."""
    remarks: list[str]


def read_answers(
    uses: Counter[str], where: Callable[[str], str], options: ReadingOptions
) -> Answers:
    """`uses` counts the cells with each text, and `where` names the first line that has one."""
    declared = {label_key(label) for label in options.labels}
    missing = {label_key(code) for code in options.missing}
    if both := declared & missing:
        raise InputError(f"{some_of(both)} is given both in --labels and as --missing. Choose one.")
    no_answer = no_answer_keys(options)
    marks = sorted(text for text in uses if text and label_key(text) in no_answer)
    labels = {
        text: _one_label(text, where) for text in uses if text and label_key(text) not in no_answer
    }
    remarks = [f"{some_of(map(repr, marks))} read as no answer"] if marks else []
    if any(label.startswith("[") and list_in(label) for label in labels.values()):
        remarks.append("each list of numbers is one label")
    labels = _with_anchors_as_numbers(labels, declared)
    if (merged := _with_one_yes_and_one_no(labels, declared)) != labels:
        remarks.append("the different words for yes, and for no, read as one")
    if not merged:
        return Answers(scale=Scale(()), places={}, remarks=remarks)
    scale = declared_scale(options.labels) if declared else scale_of(merged.values())
    place = {label_key(label): at for at, label in enumerate(scale.labels)}
    for text, label in merged.items():
        if label_key(label) not in place:
            raise InputError(
                f"{where(text)}: {text!r:.80} is not among the labels {', '.join(scale.labels)}. "
                "Correct it, add it to --labels, or give it as --missing."
            )
    if not declared:
        unasked = [mark for mark in marks if label_key(mark) not in missing]
        _refuse_labels_taken_for_no_answer(unasked, scale, uses, where)
        _refuse_choices_in_two_orders(merged, scale, where)
        _refuse_no_answer_taken_for_labels(merged, scale, uses, where)
    places = {text: place[label_key(label)] for text, label in merged.items()}
    return Answers(scale=scale, places=places, remarks=remarks)


def distinct_labels(texts: Collection[str], options: ReadingOptions) -> list[str]:
    """The labels that these answers come to. Nothing is doubted, and no line is known."""
    if options.labels:
        return list(options.labels)
    labels = {text: _one_label(text, lambda _: "") for text in texts}
    merged = _with_one_yes_and_one_no(_with_anchors_as_numbers(labels, set()), set())
    return list(scale_of(merged.values()).labels) if merged else []


def no_answer_keys(options: ReadingOptions) -> frozenset[str]:
    declared = set(map(label_key, options.labels))
    return (NO_ANSWER - declared) | set(map(label_key, options.missing))


def _one_label(text: str, where: Callable[[str], str]) -> str:
    """A list of one is its entry, and a list of numbers is one label however it is spaced."""
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise InputError(
            f"{where(text)}: {text} is a spreadsheet's error. Correct or empty the cell."
        )
    entries = list_in(text)
    if entries is None and not text.startswith('{"'):
        return text
    if entries and len(entries) == 1 and isinstance(entries[0], str | int | float):
        return str(entries[0])
    if entries and all(as_number(str(entry)) is not None for entry in entries):
        return label_key(text)
    raise InputError(
        f"{where(text)}: {text:.80} is not one label. Agreement needs a question with a single "
        "choice; choose another label column (--label-column)."
    )


def _with_anchors_as_numbers(labels: dict[str, str], declared: set[str]) -> dict[str, str]:
    """`1 - Poor`, `2`, `3 - Good` is a scale of numbers, if no number has two wordings."""
    found = {label: _ANCHORED_NUMBER.fullmatch(label) for label in labels.values()}
    numbers = {label: match[1] or match[2] for label, match in found.items() if match}
    if declared & set(map(label_key, numbers)):
        return labels
    if len(set(numbers.values())) < len(set(map(label_key, numbers))):
        return labels
    return {text: numbers.get(label, label) for text, label in labels.items()}


def _with_one_yes_and_one_no(labels: dict[str, str], declared: set[str]) -> dict[str, str]:
    keys = set(map(label_key, labels.values())) | declared
    meanings = {key: said for key in keys if (said := as_yes_or_no(key)) is not None}
    meanings |= {key: key == "t" for key in keys & {"t", "f"}}
    others = keys - meanings.keys()
    # Beside other numbers 1 is a number, and beside other letters y is a letter.
    if any(as_number(key) is not None and not is_missing_code(float(key)) for key in others):
        meanings = {key: said for key, said in meanings.items() if not key.isdigit()}
    if any(len(key) == 1 and key.isalpha() for key in others):
        meanings = {key: said for key, said in meanings.items() if key not in ("y", "n", "t", "f")}
    if any(len(key) == 2 and key.isalpha() for key in others):  # Codes of languages or countries.
        meanings = {key: said for key, said in meanings.items() if key not in ("ja", "si")}
    if any(meanings.keys() <= pair for pair in _USUAL_PAIRS):
        return labels
    named = sorted(declared & meanings.keys())
    words = {False: "no", True: "yes"} | {meanings[key]: key for key in named}
    return {
        text: label
        if (key := label_key(label)) in declared or key not in meanings
        else words[meanings[key]]
        for text, label in labels.items()
    }


def _refuse_labels_taken_for_no_answer(
    marks: list[str], scale: Scale, uses: Counter[str], where: Callable[[str], str]
) -> None:
    """`-` may be an answer beside `+`, and so may `NA` beside `EU`, or `skip` beside `keep`."""
    keys = [label_key(label) for label in scale.labels]
    if scale.values or all(as_yes_or_no(key) is not None for key in keys):
        return
    for mark in marks:
        key = label_key(mark)
        if key in ("-", "."):
            of_a_kind = any("+" in each or not any(map(str.isalnum, each)) for each in keys)
        elif key == "na":
            of_a_kind = all(len(each) == 2 for each in keys)
        else:
            of_a_kind = key in ("skip", "skipped", "null") and 5 * uses[mark] >= uses.total()
        if of_a_kind or len(keys) < 2:
            whole = scale_of([*scale.labels, mark]).labels
            raise UnclearReadingError(
                f"{where(mark)}: {mark!r} could be a label, or mean that no answer was given.",
                [*as_labels(whole), as_missing([mark])],
            )


def _refuse_no_answer_taken_for_labels(
    labels: dict[str, str], scale: Scale, uses: Counter[str], where: Callable[[str], str]
) -> None:
    counts = Counter[str]()
    for text, label in labels.items():
        counts[label_key(label)] += uses[text]
    if not (strays := _strays(counts)):
        return
    texts = [text for text, label in labels.items() if label_key(label) in strays]
    rest = scale_of(label for label in labels.values() if label_key(label) not in strays).labels
    whole = scale.labels if scale.values else (*rest, *sorted(strays))
    raise UnclearReadingError(
        f"{where(texts[0])}: {some_of(map(repr, texts))} is unlike the other labels "
        f"({some_of(rest, 10)}), so it may be a code for no answer, or a slip.",
        [as_missing(texts), *as_labels(whole)] if len(texts) <= 10 else [],
    )


def _refuse_choices_in_two_orders(
    labels: dict[str, str], scale: Scale, where: Callable[[str], str]
) -> None:
    """`cat;dog` and `dog;cat` are one answer if they are ticks, and two if they are rankings."""
    first: dict[frozenset[str], str] = {}
    for text, label in labels.items():
        choices = [label_key(each) for each in re.split("[;|]", label)]
        earlier = first.setdefault(frozenset(choices), label)
        if label_key(earlier) != label_key(label):
            raise UnclearReadingError(
                f"{where(text)}: {text!r:.80} has the same choices as {earlier!r:.80}. If they are "
                "one answer, write them alike.",
                as_labels(scale.labels),
            )


def _strays(counts: Counter[str]) -> set[str]:
    """The labels that do not belong with the rest."""
    numbers = {key: number for key in counts if (number := as_number(key)) is not None}
    words = counts.keys() - numbers.keys()
    if 2 * sum(counts[key] for key in numbers) > counts.total() and len(numbers) > 1:
        return words | _outlying(numbers)
    codes = {key for key, number in numbers.items() if number < 0 or is_missing_code(number)}
    said = words & set(map(label_key, _SAID_FOR_NO_ANSWER))
    marks = said | (words & set(_MAYBE_NO_ANSWER))
    if words - marks and all(as_yes_or_no(key) is not None for key in words - marks):
        return marks | set(numbers)
    if len(numbers) == 1 and words and words == marks:
        return marks
    return codes | said | (marks & {"?"}) if words - marks else set()


def _outlying(numbers: dict[str, float]) -> set[str]:
    """Codes such as -99 or 9, where they lie well outside the scale that the rest make."""
    suspects = {key for key, n in numbers.items() if is_missing_code(n) or n in (-9, -8, -7, -1, 9)}
    rest = [number for key, number in numbers.items() if key not in suspects]
    if not rest:
        return set()
    low, high = min(rest), max(rest)

    def is_outside(number: float) -> bool:
        if number == -1:  # It is a label on a scale that is even about 0.
            return low >= 0 and high > 1
        if number == 9:
            return high <= 5 and len(rest) > 1
        gap = max(low - number, number - high)
        return gap > max(high - low, 4) or (number < 0 <= low and gap > 4)

    return {key for key in suspects if is_outside(numbers[key])}


def as_missing(texts: Collection[str]) -> Reading:
    return Reading(layout="no answer", options=[("--missing", text) for text in texts])


def as_labels(labels: Collection[str]) -> list[Reading]:
    if any("," in label for label in labels):
        return []
    return [Reading(layout="a label", options=[("--labels", ",".join(labels))])]
