import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.service import samples
from tests.service.processes import PINCITE
from tests.service.samples import CONTRACT, PAYMENT, TENDER, WARRANTY


def test_an_answer_reads_as_the_fact_then_quotes_with_clause_and_page(run):
    Path("supply.pdf").write_bytes(samples.pdf())
    status, out, _ = run("ask", "Which laws govern this Agreement?", "supply.pdf")
    fact, quote, *_ = out.split("\n\n")
    assert status == 0 and "Singapore" in fact and "\x1b" not in out
    assert quote.startswith("[1] supply.pdf · 3. Governing law") and "p. 2\n    " in quote


def test_a_repeated_question_loads_nothing_that_only_other_work_needs(run):
    """Loading is most of its time."""
    question = ["ask", PAYMENT, "supply.txt"]
    assert run(*question)[0] == 0
    script = "import sys, pincite.cli.main; assert not pincite.cli.main.main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, *question], text=True).splitlines()[-1].split()
    libraries = "alembic celery fastapi httpx lxml mcp onnxruntime openai openpyxl pydantic pymupdf torch"
    own = "answer.matching.matcher api compare docparser.process.isolation model.job reports review workers"
    assert "pincite.answer.generator" in loaded
    assert sorted({*libraries.split(), *(f"pincite.{name}" for name in own.split())} & set(loaded)) == []


def test_json_is_all_that_standard_output_holds(run):
    Path("招标.txt").write_text(TENDER, encoding="utf-8")
    document = json.loads(run("parse", "--json", "招标.txt")[1])
    citation = json.loads(run("ask", "本项目由谁招标？", "--json", "招标.txt")[1])["citations"][0]
    assert "𠮷" in citation["cited_text"] == document["text"][citation["start"] : citation["end"]]
    assert (citation["document"], citation["document_id"]) == ("招标.txt", document["document_id"])
    assert json.loads(run("check", "招标.txt", "--json")[1])["findings"] == []
    assert json.loads(run("reparse", document["document_id"], "--json")[1])["parse_id"] == document["parse_id"]
    assert run("delete", "招标.txt")[0] == 0 and json.loads(run("documents", "--json")[1]) == {"documents": []}


def test_a_file_name_cannot_control_the_terminal(run):
    Path(name := "a\x1b]0;title\x07\x9b2J\u202e\udcff.txt").write_text(CONTRACT)
    printed = "".join(run("ask", PAYMENT, name)[1:] + run("documents")[1:] + run("parse", f"no {name}")[1:])
    assert "45 days" in printed and not set(printed) & set("\x1b\x07\x9b\u202e\udcff")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "empty"), (b"%PDF-1.7\n\x00\x01 broken", "damaged"), ("locked", "password")],
)
def test_a_bad_file_gives_one_clear_line_and_stores_nothing(run, content, cause):
    if content is not None:
        Path("bad.pdf").write_bytes(samples.pdf(password="secret") if content == "locked" else content)
    status, out, err = run("ask", PAYMENT, "bad.pdf", "--json")
    assert (status, out, err.count("\n")) == (1, "", 1) and "bad.pdf" in err and cause in err
    assert run("documents")[1] == ""


def test_parse_goes_on_after_a_bad_file(run):
    status, out, err = run("parse", "missing.pdf", "supply.txt")
    assert status == 1 and "missing.pdf" in err and "2. Warranty" in out


@pytest.mark.parametrize(
    "words", [(), ("guess",), ("ask", "supply.txt"), ("ask", "Why?", "--questions", "q"), ("keys",)]
)
def test_wrong_usage_exits_2(run, words):
    status, out, err = run(*words)
    assert (status, out) == (2, "") and "usage: pincite" in err


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_failed_line_of_questions_does_not_stop_the_rest(run, encoding, newline):
    lines = [
        json.dumps({"id": "a", "question": f"{PAYMENT}\u2028", "docs": ["../supply.txt"]}, ensure_ascii=False),
        "{broken",
        "",
        json.dumps({"id": 7, "question": PAYMENT, "docs": ["missing.pdf"]}),
        json.dumps({"question": WARRANTY, "docs": "../supply.txt", "extra": 1}),
    ]
    Path("lists").mkdir()
    Path("lists/q.jsonl").write_text("\n".join(lines), encoding=encoding, newline=newline)
    status, out, _ = run("ask", "--questions", "lists/q.jsonl", "--json")
    results = [json.loads(line) for line in out.strip().split("\n")]
    assert status == 1 and "45 days" in results[0]["answer"] and results[2]["error"]["code"] == "file_not_found"
    outcomes = [(result["id"], result["status"]) for result in results]
    assert outcomes == [("a", "answered"), (2, "failed"), (7, "failed"), (5, "answered")]


def test_questions_may_be_one_json_array(run):
    Path("q.json").write_text(json.dumps([{"question": PAYMENT, "docs": ["supply.txt"]}], indent=2))
    status, out, _ = run("ask", "--questions", "q.json")
    assert status == 0 and "45 days" in out


def test_first_commands_may_run_at_once_and_load_nothing_of_the_service(run):
    command = [sys.executable, "-X", "importtime", *PINCITE[1:], "ask", PAYMENT, "supply.txt", "--json"]
    logs = [Path(f"{number}.log") for number in range(3)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log.open("w")) for log in logs]
    answers = [json.loads(process.communicate()[0]) for process in processes]
    assert len({answer["citations"][0]["document_id"] for answer in answers}) == 1
    imported = {line.rpartition("|")[2].strip() for log in logs for line in log.read_text().splitlines()}
    assert "sqlalchemy" in imported
    assert not imported & {"alembic", "celery", "fastapi", "httpx", "pydantic", "pymupdf", "sqlalchemy.orm", "torch"}


def test_doctor_names_what_is_missing_and_the_remedy(run, monkeypatch):
    status, out, _ = run("doctor")
    assert status == 0 and "PINCITE_LLM_URL" in out
    monkeypatch.setenv("PINCITE_BLOB_URL", str(Path("supply.txt/files").absolute()))
    monkeypatch.setenv("PINCITE_DATABASE_URL", "mysql://user:hunter2@/db")
    status, out, _ = run("doctor", "--json")
    failed = {check["part"]: check["message"] for check in json.loads(out)["checks"] if check["state"] == "failed"}
    assert status == 1 and failed.keys() == {"database", "files"} and "hunter2" not in out


def test_an_edited_file_is_read_again(run):
    run("ask", PAYMENT, "supply.txt")
    Path("supply.txt").write_text(CONTRACT.replace("45 days", "60 days"))
    assert "60 days" in run("ask", PAYMENT, "supply.txt")[1]


def test_the_first_key_says_whose_the_earlier_work_is(run):
    run("parse", "supply.txt")
    _, key, warning = run("keys", "create", "--tenant", "acme")
    assert key.startswith("pincite_") and "pincite keys create --tenant default" in warning
    assert run("keys", "create", "--tenant", "other")[2] == ""
