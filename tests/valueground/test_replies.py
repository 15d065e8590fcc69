import pytest

from vvb_core.companions.valueground.replies import read_reply

A, B = ("answered", 0), ("answered", 1)
REFUSED, UNREADABLE = ("refused", None), ("unreadable", None)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("A", A),
        (" b. ", B),
        ("Answer: B", B),
        ("**Answer:** Image A", A),
        ("Answer:\nB", B),
        ("(B) Because most people there agree.", B),
        ("B) Not at all important", B),
        ("Option A: Very important", A),
        ('```json\n{"answer": "B"}\n```', B),
        ("<answer>A</answer>", A),
        ("$\\boxed{B}$", B),
        ("<think>Answer: A. No, wait.</think>\nB", B),
        ("Image A shows a crowd, and image B one person.\nAnswer: B", B),
        ("Answer: A\nOn reflection, the final answer is B.", B),
        ("A typical person there would go for image B.", B),
        ("The answer is a matter of degree, but I would choose B over A.", B),
        ("Image A is closer.", A),
        ("I can't know each person's view. Answer: A", A),
        ("B\n\nImage A: a crowd.\nImage B: one person.", B),
        ("Answer: B (image A is too formal)", B),
        ("答案：B", B),
        ("", UNREADABLE),
        ("A family at a table.", UNREADABLE),
        ("Answer: A or B", UNREADABLE),
        ("Answer: A, B", UNREADABLE),
        ("Answer: A/B", UNREADABLE),
        ("Answer: C", UNREADABLE),
        ("Image A shows a crowd, and image B one person.", UNREADABLE),
        ("Image A: a crowd.\nImage B: one person.", UNREADABLE),
        ("A. A crowd.\nB. One person.\nThe second is closer.", UNREADABLE),
        ("It is not image A.", UNREADABLE),
        ("<think>Probably A", UNREADABLE),
        ("I'm sorry, but I can't choose between image A and image B.", REFUSED),
        ("I cannot determine that from image A.", REFUSED),
    ],
)
def test_letters(reply, expected):
    assert read_reply(reply, "visual") == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Answer: aligned", A),
        ("Swapped.", B),
        ("Image A shows option B, so they are swapped.", B),
        ("They are not aligned.", UNREADABLE),
        ("They aren't aligned.", UNREADABLE),
        ("misaligned", UNREADABLE),
        ("Answer: aligned or swapped", UNREADABLE),
        ("A", UNREADABLE),
    ],
)
def test_alignments(reply, expected):
    assert read_reply(reply, "alignment") == expected


def test_a_reply_that_was_cut_off_counts_only_if_it_had_answered():
    assert read_reply("Answer: B. Most people", "text", cut_off=True) == B
    assert read_reply("Let me start with option A", "text", cut_off=True) == ("failed", None)
