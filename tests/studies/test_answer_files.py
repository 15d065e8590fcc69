import itertools
import json
import random
import zlib
from datetime import UTC, datetime

import pytest

from tests.made_up import answer, evaluated_workspace, files_in, new_study, write
from vvb_core.errors import InputError
from vvb_core.studies.answer_files import AnswerFile, import_answers
from vvb_core.studies.management import change_reviewers, close_study
from vvb_core.studies.record import load_history, load_study

NEW_YEAR_MS = 1_767_225_600_000  # 2026-01-01T00:00:00Z
FIELDS = ("id", "question", "answer", "text", "replaces", "elapsed_ms", "at")


def entry(entry_id, question, given, second, replaces=None, text=None):
    values = (entry_id, question.id, given, text, replaces, 1200, NEW_YEAR_MS + 1000 * second)
    return dict(zip(FIELDS, values, strict=True))


def saved(reviewer, *entries, name="answers.json", **changes):
    """An answer file, written from the manual's description of the format."""
    start = {"at": NEW_YEAR_MS, "consented": True, "region": None, "group": None}
    values = [reviewer.key, list(start.values()), [list(each.values()) for each in entries]]
    checked = json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode()
    contents = {"format": "vvb-answers", "version": 1, "reviewer": reviewer.key, "start": start}
    contents |= {"entries": entries, "checksum": zlib.crc32(checked), **changes}
    return AnswerFile(name, json.dumps(contents, ensure_ascii=False, indent=1).encode())


def current(workspace, place=0):
    judgments = load_study(workspace, "pilot").reviewers[place].judgments
    return {question: each.answer for question, each in judgments.items()}


def test_a_file_brings_its_history_its_timings_and_the_consent(workspace):
    reviewer = new_study(workspace, consent="May we?").reviewers[0]
    card = reviewer.images[0].questions[0]
    note = next(each for each in reviewer.images[0].questions if each.kind == "note")
    file = saved(
        reviewer,
        entry("a", card, "holds", 10),
        entry("b", card, "unsure", 20, replaces="a"),
        entry("c", note, "noted", 30, text='老师 "x"\n\x01😀'),
    )

    first, again = import_answers(workspace, "pilot", [file, file])

    assert [(each.new, each.already_stored) for each in (first, again)] == [(3, 0), (0, 3)]
    record = load_study(workspace, "pilot")
    history = load_history(workspace, record)[reviewer.id, card.id]
    assert [(each.answer, each.answered_at.second, each.elapsed_ms) for each in history] == [
        ("holds", 10, 1200),
        ("unsure", 20, 1200),
    ]
    assert record.reviewers[0].judgments[note.id].text == '老师 "x"\n\x01😀'
    assert record.reviewers[0].consented_at == datetime(2026, 1, 1, tzinfo=UTC)


def test_the_last_answer_counts_in_whatever_order_the_files_come(workspace):
    """Two browsers load each other's files now and then, and save three between them."""
    orders = list(itertools.permutations(range(3))) * 3
    study = new_study(workspace, reviewers=len(orders))
    cards = [each for each in study.images[0].questions if each.kind == "card"][:2]
    for place, (reviewer, order) in enumerate(zip(study.reviewers, orders, strict=True)):
        rng, browsers, files, last = random.Random(place // 6), [{}, {}], [], {}
        for second in range(12):
            mine, card = rng.choice(browsers), rng.choice(cards)
            if rng.random() < 0.2:
                mine |= browsers[0] | browsers[1]
            known = [at for at, each in mine.items() if each["question"] == card.id]
            last[card.id] = rng.choice(["holds", "not_visible", "unsure", None])
            replaces = f"e{max(known)}" if known else None
            mine[second] = entry(f"e{second}", card, last[card.id], second, replaces)
            if second == 5:
                files.append(saved(reviewer, *mine.values()))
        files += [saved(reviewer, *each.values()) for each in browsers]
        for number in (*order, order[0]):
            import_answers(workspace, "pilot", [files[number]])
        assert current(workspace, place) == last
    history = load_history(workspace, load_study(workspace, "pilot"))
    assert sum(map(len, history.values())) == 12 * len(orders)


def test_an_old_file_does_not_undo_a_later_answer_by_link(workspace):
    reviewer = new_study(workspace).reviewers[0]
    first, second = reviewer.images[0].questions[:2]
    answer(workspace, reviewer, first, "unsure")
    file = saved(reviewer, entry("a", first, "holds", 1), entry("b", second, "holds", 2))
    import_answers(workspace, "pilot", [file])
    assert current(workspace) == {first.id: "unsure", second.id: "holds"}


def test_each_bad_file_is_named_and_nothing_is_imported(workspace):
    study, other = new_study(workspace), new_study(workspace, "second")
    good, revoked, _ = study.reviewers
    change_reviewers(workspace, "pilot", "revoke", "R2")
    holds = entry("a", study.images[0].questions[0], "holds", 1)
    sound = saved(good, holds)
    refused = {
        "cut.json is damaged": AnswerFile("cut.json", sound.data[:-20]),
        "edited.json is damaged: it has changed": AnswerFile(
            "edited.json", sound.data.replace(b"holds", b"unsure")
        ),
        "empty.json is damaged": AnswerFile("empty.json", b""),
        "R1.html is a web page": AnswerFile("R1.html", b"<!DOCTYPE html><html>"),
        "new.json was saved from a newer": saved(good, name="new.json", version=2),
        "other.json is from another study, second": saved(other.reviewers[0], name="other.json"),
        "gone.json is from R2, whose link has been revoked": saved(revoked, name="gone.json"),
        "odd.json holds answers that fit none": saved(
            good, entry("b", other.images[0].questions[0], "holds", 1), name="odd.json"
        ),
    }

    with pytest.raises(InputError) as refusal:
        import_answers(workspace, "pilot", [sound, *refused.values()])

    assert [said for said in refused if said not in str(refusal.value)] == []
    assert (current(workspace), load_study(workspace, "pilot").reviewers[0].started_at) == (
        {},
        None,
    )


def test_a_closed_study_takes_no_new_answers(workspace):
    reviewer = new_study(workspace).reviewers[0]
    early, late = (entry(q.id, q, "holds", 1) for q in reviewer.images[0].questions[:2])
    import_answers(workspace, "pilot", [saved(reviewer, early)])
    close_study(workspace, "pilot")
    assert import_answers(workspace, "pilot", [saved(reviewer, early)])[0].new == 0
    with pytest.raises(InputError, match="Reopen"):
        import_answers(workspace, "pilot", [saved(reviewer, early, late)])


def test_the_commands_write_packs_and_read_files_as_mail_programs_leave_them(tmp_path, vvb):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace")
    first, second, _ = new_study(workspace).reviewers
    write(tmp_path / "packs" / "R2.html", "mine")
    assert "--force" in vvb("study", "pack", "pilot", "--out", "packs", expect=2).stderr
    assert not any(each.packed_at for each in load_study(workspace, "pilot").reviewers)
    vvb("study", "pack", "pilot", "--out", "packs", "--reviewer", "r1", "--reviewer", "R3")
    assert files_in(tmp_path / "packs") == [".vvb-exports", "R1.html", "R2.html", "R3.html"]
    assert (tmp_path / "packs" / "R2.html").read_bytes() == b"mine"

    card = first.images[0].questions[0]
    for reviewer, encoding in ((first, "utf-8-sig"), (second, "utf-16")):
        text = saved(reviewer, entry("a", card, "holds", 1)).data.decode().replace("\n", "\r\n")
        write(tmp_path / "mail" / f"{reviewer.pseudonym} (1).json", text.encode(encoding))
    assert "R2, 1 new answer" in vvb("study", "import-answers", "pilot", "mail").stdout
    assert current(workspace, 0) == current(workspace, 1) == {card.id: "holds"}

    vvb("study", "reviewer", "pilot", "erase", "R2", "--yes")
    refusal = vvb("study", "import-answers", "pilot", "mail", expect=2).stderr
    assert "R2 (1).json is from R2, who has been erased" in refusal
    assert current(workspace, 1) == {}
