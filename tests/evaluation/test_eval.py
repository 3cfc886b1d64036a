import json
import re
import shutil
from dataclasses import replace

import pytest

from pincite.cli.main import main
from pincite.evaluation import measures
from pincite.evaluation.question_set import Question
from tests.asking import CONTRACT, EXAMPLES


def evaluated(capsys, folder):
    status = main(["eval", str(folder), "--json", "--runs", "0"])
    return status, {measure["name"]: measure["status"] for measure in json.loads(capsys.readouterr().out)["measures"]}


def question_set(folder, **line):
    shutil.copy(CONTRACT, folder)
    (folder / "questions.jsonl").write_text(json.dumps({"docs": ["contract.pdf"], **line}), encoding="utf-8-sig")
    return folder


@pytest.mark.ocr
def test_the_example_set_passes(capsys):
    status, results = evaluated(capsys, EXAMPLES / "question-set")
    assert (status, list(results.values())) == (0, [*["passed"] * 4, "not_measured"])


def test_a_failed_measure_exits_1_and_an_unsupported_one_is_not_measured(capsys, tmp_path):
    folder = question_set(
        tmp_path, question="wich law govrns", kind="noisy", evidence=[{"quote": "Risk passes to the"}]
    )
    status, results = evaluated(capsys, folder)
    assert status == 1
    assert list(results.values()) == ["passed", "not_measured", "failed", "not_measured", "not_measured"]


def test_a_missing_document_fails_and_is_named(capsys, tmp_path):
    assert main(["eval", str(question_set(tmp_path, question="Who?", docs=["gone.pdf"]))]) == 1
    assert "gone.pdf" in capsys.readouterr().out


def test_a_bad_line_is_named(capsys, tmp_path):
    assert main(["eval", str(question_set(tmp_path, question=5))]) == 1
    assert "Line 1" in capsys.readouterr().err


def test_a_citation_with_the_wrong_boxes_is_caught(desk):
    ref = desk.add(CONTRACT)
    answer, other = (desk.ask(question, ref) for question in ("Which law governs?", "How long is the warranty?"))
    moved = replace(answer, citations=(replace(answer.citations[0], boxes=other.citations[0].boxes),))
    sources = {ref.document_id: measures.Source(CONTRACT, desk.questions.shards.open([ref])[0].parse)}
    values = [
        measures.citation_exactness([measures.Trial(Question("", []), a, sources)]).value for a in (answer, moved)
    ]
    assert values == [1, 0]


@pytest.mark.parametrize(("slowest", "status"), [(0.11, "passed"), (0.2, "failed")])
def test_latency_is_judged_by_the_run_farthest_from_the_mean(slowest, status):
    assert measures.latency_stability([[0.1] * 100, [0.1] * 100, [slowest] * 100]).status == status


def test_a_wrong_answer_is_reported_and_fails_no_measure(capsys, tmp_path):
    folder = question_set(tmp_path, question="How long is the warranty?", evidence=[{"quote": "Risk passes to the"}])
    assert main(["eval", str(folder), "--runs", "0"]) == 0
    assert re.search(r"^Right +0\.000 +1$", capsys.readouterr().out, re.MULTILINE)
