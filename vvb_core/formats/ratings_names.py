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
    *("annotator_origin", "cluster", "simulated", "notes", "comment", "comments"),
    *("remark", "remarks", "text", "prompt", "scenario", "timestamp", "date"),
)
PERSON_WORDS = (
    *("age", "gender", "sex", "country", "nationality", "culture", "ethnicity", "language"),
    *("region", "group", "team", "site", "role", "expertise", "experience", "education", "name"),
    *("email", "consent", "kind", "type", "source", "familiarity", "income", "occupation"),
    *("year", "jahr", "année", "año"),
    *("alter", "geschlecht", "âge", "sexe", "edad", "sexo", "género", "idade", "gênero", "età"),
    *("sesso", "возраст", "пол", "年龄", "年齡", "年齢", "性别", "性別", "学历", "나이", "성별"),
)
BOOKKEEPING_WORDS = (
    *("time", "seconds", "secs", "ms", "rt", "duration", "spent", "date", "timestamp", "at"),
    *("confidence", "note", "notes", "comment", "comments", "feedback", "reason", "rationale"),
    *("explanation", "text", "prompt", "caption", "sentence", "description", "url", "path", "ip"),
    *("id", "seed", "batch", "order", "index", "session", "trial", "version", "status", "split"),
    *("progress", "attention", "weight", "category", "difficulty", "level", "length", "size"),
    *("priority", "rank", "block", "round", "wave", "fold", "number", "position"),
    *("kommentar", "bemerkung", "commentaire", "comentario", "комментарий", "备注", "備考"),
)
DERIVED_WORDS = (
    *("maj", "mv", "mode", "sum", "total", "sd", "std", "count", "n", "votes", "agreed"),
    *("agreement", "agree", "resolved", "agg", "overall", "mos", "gt", "true", "target", "actual"),
    *("key", "result", "outcome", "winner", "combined", "pooled", "modal", "ref"),
)
"""In a title, these suggest what `is_derived` finds. As a rater's name, they may be initials."""

_DERIVED = re.compile(
    # Whole words, then the starts of words, then what is written with no spaces between words.
    r"\b(gold(en)?|truth|groundtruth|goldstandard|answer key|mean|avg|average|final[e]?|expected"
    r"|correct[aeo]?|corre[t]+[ao]|corrig[ée]|media|média|moyenne|moda|facit|soll|gabarito|doğru"
    r"|v[ée]rit[éeà]|verdade?|prawda|waarheid|ergebnis|résultat|resultado|risultato)\b"
    r"|\b(majorit|mayor[ií]a|maioria|maggioranza|mehrheit|meerderheid|większoś|çoğunluk"
    r"|plurality|[ck]onsens|m[ée]dian|mittelwert|durchschnitt|promedio|gemiddeld|adjudicat"
    r"|aggregat|r[ée]f[ée]ren[czt]|riferimento|wahrheit|(muster)?lösung|richtig|korrekt|solu[tcz]i"
    r"|большинств|консенсус|эталон|правильн|итог|средн|истин)"
    r"|多数|多數|共识|共識|真值|真实|标准|標準|正确|正確|正解|参考|參考|最终|最終|平均|均值|众数|合意"
    r"|정답|다수결|최종|평균"
)
_MODEL_NAME = re.compile(
    r"\b((chat)?gpt|claude|gemini|gemma|llava|llama|qwen|intern ?vl|cog ?vlm|mistral|pixtral"
    r"|deepseek|openai|m?llm|vlm|clip(score)?|blip|siglip|vqa(score)?|auto(matic)?|machine"
    r"|classifier|model[leo]{0,2}|modèle|pred|pr[eé]di[ck]\w+|vorhersage|модель)\b"
    r"|模型|预测|預測|予測|モデル|모델|예측"
)
_RATER_LIKE = re.compile(
    r"(rater|reviewer|annotator|worker|coder|observer|user|judge|evaluator|expert|human"
    r"|participant|respondent|labell?er)s?(?![a-z]).*|(r|h|ann)[ _-]?\d+|\S+@\S+"
    r"|[\d/.-]+[ t]\d+:\d\d.*|\d{4}-\d\d-\d\d"
)
_ITEM_LIKE = re.compile(
    r"(q|question|item|image|img|pic|picture|photo|stimulus|stim|sample|prompt|video|clip|task)"
    r"[ _.#-]*\d.*|.*\?.*|(bild|frage|imagen|imagem|pregunta|图片?|题目?|画像)[ _.#-]*\d.*"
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


def is_derived(name: str) -> bool:
    """Whether it names what is worked out from the ratings or known beforehand, so is nobody's."""
    return bool(_DERIVED.search(" ".join(words_of(name))))


def is_model_name(name: str) -> bool:
    words = " ".join(words_of(name))
    # In capitals only, since Ai and Ki are people's names.
    return "@" not in name and bool(_MODEL_NAME.search(words) or re.match(r"(AI|KI)\b", name))


def is_file_name(name: str) -> bool:
    return bool(_FILE_NAME.fullmatch(name))


def look_like_raters(names: Iterable[str]) -> bool:
    return _most(bool(_RATER_LIKE.fullmatch(name_key(name))) for name in names)


def look_like_items(names: Iterable[str]) -> bool:
    return _most(bool(_ITEM_LIKE.fullmatch(name_key(name))) or is_file_name(name) for name in names)


def look_like_labels(names: Iterable[str]) -> bool:
    return _most(has_word(name, _LABEL_WORDS) for name in names)


def outside_the_series(wording: dict[str, str], fewest: int) -> list[str]:
    """The titles that break a series such as `Q1`, `Q2`, `Q3`, if most are in one."""
    stems = {title: _stem(text) for title, text in wording.items()}
    stem, count = Counter(stems.values()).most_common(1)[0]
    is_series = count >= fewest and 2 * count > len(stems)
    return [title for title in stems if stems[title] != stem] if is_series else []


def _stem(title: str) -> str:
    """What the titles of a series share: `Q1` with `Q2`, `coder A` with `coder B`, two files."""
    if is_file_name(title):
        return "a file"
    opening = re.split(r" - | \[", name_key(title))[0]
    return re.sub(r"[\d\s()]+|(?<=[ _])[a-z]$", "", opening)


def _most(found: Iterable[bool]) -> bool:
    answers = list(found)
    return 2 * sum(answers) > len(answers)
