import json
from pathlib import Path

from tests.csv_files import write_csv
from tests.cure.example import HEADER, RED, write_images
from tests.tiny_encoders import tiny_encoder


def test_cure(follow):
    rows = [("Dumpling", "Japan", "Gyoza", "Global North"), ("Dumpling", "Peru", "Tamal", "")]
    write_csv(Path("cure_dataset_csv", "food.csv"), HEADER, rows)
    write_images(Path("selected_gt", "Food", "Dumpling", "Gyoza"), {"Gyoza-gt1": RED})
    # A folder comes before a name on Hugging Face, so these stand in for the downloads.
    tiny_encoder(Path("google", "siglip2-base-patch16-224"), "siglip")
    tiny_encoder(Path("facebook", "dinov2-small"), "dinov2")

    follow("cure.md")

    scores = json.loads(Path("cure-report", "cure.json").read_bytes())["tables"]["scores"]
    assert {(row["encoder"], row["artifacts"]) for row in scores if row["scorer"] == "GT"} == {
        ("siglip2-base-patch16-224", 1),
        ("dinov2-small", 1),
    }
