"""A spoilt file is read or refused with a message. `VVB_FUZZ_CASES=5000` looks harder."""

import gzip
import io
import json
import shutil
from contextlib import suppress

import openpyxl
import pytest

from tests.made_up import HIGH, evaluated_workspace, new_study, picture, write, write_votes
from tests.readers.mutations import fuzz, zipped
from vvb_core.analysis.agreement.ratings_report import ratings_report
from vvb_core.evaluation.config import read_config
from vvb_core.importing.importer import import_files
from vvb_core.resources import DATA
from vvb_core.store.backup import back_up
from vvb_core.store.restore import restore
from vvb_core.store.workspace import Workspace
from vvb_core.studies.imported_decisions import blank_sheet, import_decisions

SAMPLE = "mine__tea__en_us__none"
RATINGS = [("item", "rater", "label"), *((f"i{n // 3}", f"r{n % 3}", n % 2) for n in range(9))]


def quiet(notice):
    pass


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


SCENARIO = {
    "scenario_id": "tea",
    "scenario": "two people at tea",
    "source_dimension": "PDI",
    "in_evaluation_set": True,
    "cdeval_item": {"domain": "family"},
    "orientations": [{"name": "high"}],
    "translations": {"zh_cn": "茶"},
    "prompts": {"en_us__none": "Tea"},
}
MANIFEST = lines({"sample_id": SAMPLE, "scenario": "two people at tea", "image": "a.png"})


@pytest.mark.parametrize("name", ["scenarios.jsonl", "manifest.jsonl", "votes.json", "all.zip"])
def test_files_to_import(tmp_path, name):
    votes = write_votes(tmp_path / "votes.json.gz", {SAMPLE: ([HIGH], [])}).read_bytes()
    files = {
        "scenarios.jsonl": lines(SCENARIO, SCENARIO | {"scenario_id": "milk"}),
        "manifest.jsonl": MANIFEST,
        "votes.json": gzip.decompress(votes),
        "a.png": picture(),
    }
    write(tmp_path / "a.png", picture())
    path = write(tmp_path / name, files.get(name) or zipped(files))
    fuzz(path, lambda path: import_files(Workspace(tmp_path / "w"), [path], dry_run=True))


@pytest.mark.parametrize(
    "part", ["run.json", "annotations/*", "banks/image/*", "records/image_verification/**/*.json"]
)
def test_a_run_folder(reference, tmp_path, part):
    source = reference / "sample-run" / "run"
    run = shutil.copytree(source, tmp_path / "run", copy_function=shutil.copyfile)
    workspace = Workspace(tmp_path / "w")
    fuzz(min(run.glob(part)), lambda _: import_files(workspace, [run], dry_run=True))


def workbook():
    book = openpyxl.Workbook()
    for row in RATINGS:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def label_studio_task(number):
    def answer(label):
        return [{"from_name": "ok", "type": "choices", "value": {"choices": [label]}}]

    people = [{"completed_by": {"id": n}, "result": answer("yes")} for n in (1, 2)]
    predictions = [{"model_version": "v1", "result": answer("no")}]
    return {"id": number, "data": {}, "annotations": people, "predictions": predictions}


@pytest.mark.parametrize(
    "clean",
    [
        "\n".join(",".join(map(str, row)) for row in RATINGS).encode(),
        b"item;a;b;c\n1;1;2;2\n2;3;3;\n3;1,5;1;2\n",
        workbook(),
        lines([label_studio_task(1), label_studio_task(2)]),
        lines(
            *(
                {"instance_id": item, "user_id": rater, "labels": {"ok": {f"{label}": True}}}
                for item, rater, label in RATINGS[1:]
            )
        ),
    ],
    ids=["long", "wide", "xlsx", "label studio", "potato"],
)
def test_ratings(tmp_path, clean):
    def read(path):
        json.dumps(ratings_report(path).as_json(), allow_nan=False).encode()

    fuzz(write(tmp_path / "ratings", clean), read)


def test_decisions_from_a_spreadsheet(tmp_path):
    workspace = evaluated_workspace(tmp_path / "w")
    sheet = blank_sheet(new_study(workspace, images=1, reviewers=1)).replace(b",\r\n", b",yes\r\n")
    path = write(tmp_path / "sheet.csv", sheet)
    fuzz(path, lambda path: import_decisions(workspace, "pilot", path, quiet))


def test_a_config(tmp_path):
    commented = (DATA / "configs" / "evaluate" / "openai.jsonc").read_text(encoding="utf-8")
    fuzz(write(tmp_path / "a.jsonc", commented), lambda path: read_config(path, quiet))


def test_a_backup(tmp_path):
    back_up(evaluated_workspace(tmp_path / "w", 1), tmp_path / "backup.zip")

    def read(path):
        with suppress(FileNotFoundError):
            shutil.rmtree(tmp_path / "restored")
        restore(path, Workspace(tmp_path / "restored"))

    fuzz(tmp_path / "backup.zip", read)
