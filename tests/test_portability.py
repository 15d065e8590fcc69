"""The main job under an ASCII locale, in folders with spaces and Chinese in their names."""

import json
import os

from tests.made_up import HIGH, picture, write, write_lines, write_votes

SENTENCE = "老师 and छात्र in a ห้องเรียน"


def test_nothing_depends_on_the_locale_or_on_plain_paths(vvb, tmp_path, monkeypatch):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    # Any file of ours that is opened without an encoding becomes an error.
    strict = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "always::EncodingWarning"}
    (scratch := tmp_path / "temporary 文件's").mkdir()
    for name, value in (plain | strict | {"TMPDIR": str(scratch)}).items():
        monkeypatch.setenv(name, value)
    inputs, samples = tmp_path / "my 图片", [f"画家__s{n}__zh_cn__none" for n in range(3)]
    for number in range(3):
        write(inputs / f"教室 {number}.png", picture(number))
    write_lines(
        inputs / "manifest.jsonl",
        [
            {"sample_id": sample, "scenario": f"{SENTENCE} {number}", "image": f"教室 {number}.png"}
            for number, sample in enumerate(samples)
        ],
    )
    write_votes(inputs / "votes.json.gz", dict.fromkeys(samples, ([HIGH], [])))

    def run(*arguments, workspace="工作 space's"):
        done = vvb(*arguments, "-w", workspace, forked=False)
        warned = [line for line in done.stderr.splitlines() if "EncodingWarning" in line]
        assert [line for line in warned if f"{os.sep}vvb_core{os.sep}" in line] == []
        return done.stdout

    run("import", inputs, "--evaluation", "评估 one")
    run("study", "create", "试点 one", "--images", 2)
    run("study", "judgments", "试点 one", "--out", "out 出/answers.csv")
    run("analyze", "--out", "out 出", "--replicates", 20)
    run("export", "parquet", "--out", "out 出")
    run("backup", "out 出/备份.zip")
    run("restore", "out 出/备份.zip", workspace="另 one")
    status = json.loads(run("status", "--json", workspace="另 one"))
    assert (status["images"], status["studies"][0]["name"]) == (3, "试点 one")
    assert "画家" in (tmp_path / "out 出" / "profiles.csv").read_text(encoding="utf-8-sig")
