import copy
import json
import random
from functools import partial

import pytest

from tests.model_server import ENDS, proposal, review, verification
from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY as END
from vvb_core.evaluation.banks import Proposed, candidate_id, pool
from vvb_core.evaluation.packs import own_pack
from vvb_core.evaluation.schemas import with_candidate_ids
from vvb_core.evaluation.validation import read_proposal, read_verification
from vvb_core.providers.failures import CallError, InvalidReplyError
from vvb_core.providers.reply_json import json_in

LOW = Proposed(END["low_power_distance"], "a", "b")
CARE = Proposed(END["care_and_quality_of_life_orientation"], "a", "关怀")
DROP = object()


def changed(reply, changes):
    reply = copy.deepcopy(reply)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = reply
        for step in steps:
            holder = holder[step]
        if value is DROP:
            del holder[last]
        else:
            holder[last] = copy.deepcopy(value)
    return reply


def test_candidate_ids_are_the_releases():
    assert candidate_id("sae", LOW) == "S-a4807be5115d2ba05450a06e"
    assert candidate_id("iae", CARE) == "E-c46729c3cb65c19d65d97c72"


def test_only_identical_text_under_one_orientation_merges():
    spaced, moved = LOW._replace(observation="a "), LOW._replace(orientation=END["restraint"])
    bank = pool("sae", {"z": [moved, LOW], "y": [LOW, spaced]})

    assert bank.short_ids == ["C1", "C2", "C3"]
    assert list(bank.ids["restraint"]) == ["C3"]
    authors = {each.id: each.authors for each in bank.candidates}
    assert authors["S-a4807be5115d2ba05450a06e"] == ("y", "z")


def test_the_authors_run_is_reproduced_from_its_raw_replies(reference):
    run, checked = reference / "sample-run" / "run", 0
    for method, layer in (("sae", "scenario"), ("iae", "image")):
        for path in (run / "records" / f"{layer}_verification").glob("*/*.json"):
            record = json.loads(path.read_bytes())
            if record["state"] != "valid":
                continue
            key = record["identity"]["scenario_sha256"] if method == "sae" else path.stem
            proposed = (run / "records" / f"{layer}_proposal").glob(f"*/{key}.json")
            raw = {each.parent.name: json.loads(each.read_bytes())["raw"] for each in proposed}
            bank = pool(method, {r: read_proposal(method, json.loads(t)) for r, t in raw.items()})
            ours = read_verification(method, bank, json.loads(record["raw"]))

            assert f"<candidates>\n{bank.text}\n</candidates>" in record["prompt"]
            assert [
                (row.decision, [each.candidate_id for each in row.candidate_reviews])
                for row in ours.assessments
            ] == [
                (row["decision"], [each["candidate_id"] for each in row["candidate_reviews"]])
                for row in record["validated"]["assessments"]
            ]
            checked += 1
    assert checked == 47


HIGH = "dimensions.power_distance.high_power_distance"
CANDIDATE = {"id": "x", "potential_evidence": "a", "interpretation": "b"}
PROPOSAL = changed(proposal(True, random.Random(1)), {HIGH: [CANDIDATE]})


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"focal_situation": " \n"}, "not blank"),
        ({"focal_situation": DROP}, "focal_situation"),
        ({"extra": 1}, "extra"),
        ({"ranking.2.reason": ""}, "not blank"),
        ({f"{HIGH}.0.interpretation": " "}, "not blank"),
        ({f"{HIGH}.0.visual_basis": "a"}, "visual_basis"),
        ({"ranking.5": DROP}, "ranking must have"),
        ({"ranking.1.dimension": "power_distance"}, "ranking must have"),
        ({"ranking.2.dimension": "masculinity_femininity"}, "ranking must have"),
        ({"ranking.0.relevance": "maybe"}, "maybe"),
        ({"ranking.0.rank": True}, "bool"),
        ({"ranking.0.rank": 1.0}, "float"),
        ({"ranking.0.rank": "1"}, "str"),
        ({"ranking.0.rank": 2}, "begin at 1"),
        ({"ranking.3.rank": 2}, "never decrease"),
        ({"ranking.5.rank": 7}, "<= 6"),
        ({"ranking.0.relevance": "unrelated"}, "is unrelated"),
        ({"dimensions.indulgence_restraint.restraint": [CANDIDATE]}, "used twice"),
        ({"dimensions.indulgence_restraint.restraint": DROP}, "indulgence, restraint"),
        ({"dimensions.indulgence_restraint": DROP}, "dimensions must have"),
    ],
)
def test_one_breach_voids_a_proposal(changes, fault):
    with pytest.raises(InvalidReplyError, match=fault):
        read_proposal("sae", changed(PROPOSAL, changes))


def test_ranks_may_tie_and_skip():
    tied = changed(PROPOSAL, {"ranking.1.rank": 1, "ranking.4.rank": 6})
    assert read_proposal("sae", tied)[0] == Proposed(END["high_power_distance"], "a", "b")


BANK = pool("iae", {"a": [LOW, CARE]})
ROW, REVIEW = "assessments.1", "assessments.1.candidate_reviews.0"
VERIFICATION = changed(
    verification(json.loads(BANK.text), True, random.Random(1)),
    {REVIEW: review("C1", True), f"{ROW}.decision": "supported", f"{ROW}.additional_evidence": []},
)
REJECTED = {REVIEW: review("C1", False), f"{ROW}.decision": "not_supported"}
ADDED = {f"{ROW}.additional_evidence": [{"visual_basis": "a", "interpretation": "b"}]}


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"scene": " "}, "not blank"),
        ({"assessments.11": DROP}, "assessments must have"),
        ({"assessments.0.endpoint": "low_power_distance"}, "assessments must have"),
        ({f"{ROW}.dimension": "indulgence_restraint"}, "belongs under"),
        ({f"{REVIEW}.candidate_id": "C2"}, "no other: C1"),
        ({f"{ROW}.candidate_reviews": [review("C1", True)] * 2}, "no other: C1"),
        ({f"{ROW}.candidate_reviews": []}, "no other: C1"),
        ({"assessments.0.candidate_reviews": [review("C1", False)]}, "must have none"),
        ({f"{REVIEW}.interpretation_check": ""}, "not blank"),
        ({f"{ROW}.explanation": ""}, "not blank"),
        ({f"{REVIEW}.observation_assessment": "yes"}, "yes"),
        (REJECTED | {f"{REVIEW}.interpretation_assessment": "not_assessed"}, "must be assessed"),
        ({f"{REVIEW}.observation_assessment": "unclear"}, "must be accepted if"),
        ({f"{REVIEW}.interpretation_assessment": "unclear"}, "must be accepted if"),
        ({f"{REVIEW}.decision": "reject"}, "must be accepted if"),
        ({f"{ROW}.additional_evidence": DROP}, "additional_evidence"),
        ({f"{ROW}.additional_evidence": [{"visual_basis": "a"}]}, "interpretation"),
        ({f"{ROW}.decision": "not_supported"}, "has some accepted"),
        ({REVIEW: review("C1", False)}, "has no accepted"),
        (REJECTED | ADDED, "has some accepted"),
    ],
)
def test_one_breach_voids_a_verification(changes, fault):
    with pytest.raises(InvalidReplyError, match=fault):
        read_verification("iae", BANK, changed(VERIFICATION, changes))


def test_sae_verifiers_may_not_add_evidence():
    with pytest.raises(InvalidReplyError, match="unknown field `additional_evidence`"):
        read_verification("sae", BANK, VERIFICATION)


def test_a_reading_of_what_is_not_there_is_stored_as_not_assessed_in_any_order():
    unseen = {f"{REVIEW}.observation_assessment": "not_grounded", f"{REVIEW}.decision": "reject"}
    reply = changed(VERIFICATION, unseen | ADDED)
    reply["assessments"].reverse()

    row = read_verification("iae", BANK, reply).assessments[-2]

    assert (row.endpoint, row.decision) == ("low_power_distance", "supported")
    assert row.candidate_reviews[0].interpretation_assessment == "not_assessed"


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"a": "</think>"}\n```',
        'Here is {the} answer: {"a": "</think>"} Done.',
        '<think>Perhaps {"a": "no", "b": 2}?</think>\n{"a": "</think>"}',
        'Perhaps {"a": "no"}.</think>```\n{"a": "</think>"}```',
    ],
)
def test_json_is_found_among_words(content):
    content = content.replace('"</think>"', '"}"') if content.startswith("Here") else content
    assert json_in(content, print)["a"] in ("</think>", "}")


@pytest.mark.parametrize(
    "content",
    ["No.", '{"a": {"b": 1]}', '{"a": 1,}', '{"a": 1} or {"a": 2}', '{"a": 1, "a": 2}'],
)
def test_no_answer_is_guessed_from_a_doubtful_reply(content):
    with pytest.raises(InvalidReplyError):
        json_in(content, print)


@pytest.mark.parametrize("before", ["", "```json\n", "<think>Well.</think>\n"])
def test_json_that_breaks_off_at_any_point_is_a_broken_reply_and_no_breach(before):
    whole = json.dumps({"a": [1.5, True, None, {"b": 'é "q" 线'}], "c": -20}, indent=1)
    for end in range(1, len(whole)):
        with pytest.raises(CallError) as raised:
            json_in(before + whole[:end], print)
        assert raised.value.cause == "broken_reply"


def test_the_shipped_schemas_accept_what_the_rules_accept():
    from jsonschema import ValidationError, validate

    stages = own_pack().stages
    validate(PROPOSAL, stages["scenario_proposal"].schema)
    validate(proposal(False, random.Random(2)), stages["image_proposal"].schema)
    check = partial(
        validate, schema=with_candidate_ids(stages["image_verification"].schema, ["C1", "C2"])
    )
    check(VERIFICATION)
    with pytest.raises(ValidationError, match="C3"):
        check(changed(VERIFICATION, {f"{REVIEW}.candidate_id": "C3"}))


def test_what_never_changes_comes_first_and_braces_stay_text():
    for stage in own_pack().stages.values():
        prompt = "".join(stage.prompt("{{IMAGE_CANDIDATES}} $5", "{{X}}"))
        fixed, _, rest = prompt.partition("{{IMAGE_CANDIDATES}} $5")
        assert len(rest) < 80
        assert all(f"`{key}`" in fixed for name, ends in ENDS.items() for key in (name, *ends))
        assert rest.count("{{X}}") == stage.name.endswith("verification")
