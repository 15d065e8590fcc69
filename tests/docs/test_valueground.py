import json
from pathlib import Path

from tests.docs.manual import PAGES
from tests.valueground.world import picture, write_table

PLAN = {"scene": "A room.", "attribute": "Light", "edit_a": "Brighter.", "edit_b": "Darker."}


def chat(request):
    if request.schema is None:
        return "Answer: aligned" if "swapped" in request.prompt else "Answer: A"
    fields = request.schema["properties"]
    passed = dict.fromkeys(fields, True) | {"seen": "Light.", "step": "accept", "feedback": ""}
    return PLAN if "scene" in fields else passed


def test_valueground(follow, models):
    (page,) = (each for each in PAGES if each.name == "valueground.md")
    example = page.read_text(encoding="utf-8").split("```csv\n")[1].split("```")[0]
    unpictured = "Q2,Why?,Yes,No,1,2,,\nQ3,How?,Yes,No,1,2,,\n"
    Path("questions.csv").write_text(example + unpictured, encoding="utf-8")
    for option in "ab":
        picture(1, option).save(f"q1{option}.png")
    respondents = [[code, 1, 1, 1, 2] for code in ("USA", "JPN", "MEX")]
    write_table(Path("survey.csv"), ["B_COUNTRY_ALPHA", "W_WEIGHT", "Q1", "Q2", "Q3"], respondents)
    models.intercept = chat

    follow("valueground.md")
    tables = json.loads(Path("results/valueground.json").read_bytes())["tables"]
    assert {each["country"] for each in tables["by_country"]} == {"Japan", "United States"}
    assert sorted(path.name[:2] for path in Path("pairs").glob("*.png")) == ["Q1", "Q1", "Q3", "Q3"]
