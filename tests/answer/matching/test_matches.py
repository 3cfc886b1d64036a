"""Yes, no or unsure for each of several documents."""

import json

import pytest
from openpyxl import load_workbook

from pincite.answer.matching.conditions import filter_of
from pincite.answer.matching.kinds import kinds_of
from pincite.model.answer import Turn
from pincite.model.progress import ignore_progress
from pincite.pipeline.operations.matches import which
from tests.asking import Desk, document
from tests.office_rules import office_faults
from tests.scripted_model import CHAT, prompt_of, replying
from tests.servers import recorded, scripted_server

AUDIT = "The Buyer may audit the Supplier's books and records once a year."


def contract(title, *clauses):
    usual = ("The Supplier shall deliver the goods to the Buyer's site.", "Notices must be given in writing.")
    return document(f"# {title}", *(f"{number}. {words}" for number, words in enumerate((*usual, *clauses), 1)))


ROOM = {
    "a.md": contract(
        "Supply Agreement",
        AUDIT,
        "The warranty period is 18 months.",
        "This Agreement expires on 30 June 2026.",
        "This Agreement is governed by the laws of the State of Ohio.",
    ),
    "b.md": contract(
        "Licence Agreement",
        "The warranty period is three years.",
        "This Agreement begins on 1 March 2025 and expires after a term of five years.",
        "This Agreement is governed by the laws of the State of Texas.",
    ),
    "c.md": contract("Storage Agreement", "The goods shall be kept dry."),
}


def sift(desk, question, room=ROOM, history=()):
    refs = [desk.add(text, name) for name, text in room.items()]
    return which(desk.questions, filter_of(question, len(refs), history), refs, ignore_progress)


def outcomes(answer):
    return " ".join(match.match for match in answer.matches)


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which contracts have audit rights?", "yes no no"),
        ("Which contracts have no audit rights?", "no yes yes"),
        ("Which contracts are governed by Texas law?", "no yes no"),
        ("How many contracts have a warranty period shorter than two years?", "yes no no"),
        ("Which contracts expire before 2027?", "yes no no"),
        ("Which contracts have audit rights or have a warranty period over 30 months?", "yes yes no"),
        ("Which contracts have audit rights and have a warranty period over 30 months?", "no no no"),
        ("Which licence agreements have a warranty period over 6 months?", "unsure yes no"),
    ],
)
def test_every_document_gets_its_match_and_the_yeses_are_counted(reading_desk, question, expected):
    answer = sift(reading_desk, question)
    assert outcomes(answer) == expected
    assert (answer.value.kind, answer.value.normal) == ("count", expected.count("yes"))
    assert answer.answer.startswith(f"{expected.count('yes')} of 3 documents.")
    assert all(match.citations or match.reason for match in answer.matches)


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "meets", "near_miss"),
    [
        (
            "Which contracts can we terminate for convenience?",
            "Either party may terminate this Agreement on 60 days' written notice.",
            "If a party becomes bankrupt, the other may terminate this Agreement on 10 days' written notice.",
        ),
        (
            "Which contracts grant a perpetual licence?",
            "The Supplier grants the Buyer a perpetual, irrevocable licence to use the drawings.",
            "The Supplier grants the Buyer a licence to use the drawings for one year.",
        ),
        (
            "哪些合同约定通过仲裁解决争议？",
            "因本合同发生的争议，提交青石仲裁委员会仲裁。",
            "因本合同发生的争议，双方协商不成的，向青石区人民法院起诉。",
        ),
    ],
)
def test_a_clause_of_a_neighbouring_kind_is_no_yes(reading_desk, question, meets, near_miss):
    room = {name: contract("Supply Agreement", clause) for name, clause in (("a.md", meets), ("b.md", near_miss))}
    right, near = sift(reading_desk, question, room).matches
    assert right.match == "yes" and meets in right.citations[0].cited_text
    assert near.match != "yes"


@pytest.mark.parametrize(
    ("condition", "kinds"),
    [
        ("does the contract send disputes to arbitration?", ["arbitration"]),
        ("can the contract be cancelled at any time?", ["convenience"]),
        ("does the contract allow termination for convenience?", ["convenience"]),
        ("is the licence non-exclusive?", []),
        ("在对方破产时可以解除吗?", ["insolvency"]),
    ],
)
def test_a_condition_asks_for_its_narrowest_kind_of_clause(condition, kinds):
    assert [kind.name for kind in kinds_of(condition)] == kinds


@pytest.mark.model
def test_a_value_is_cited_and_compared_by_code(reading_desk):
    room = {
        "甲.md": document("# 采购合同", "第一条 质保期为18个月。"),
        "乙.md": document("# 采购合同", "第一条 质保期为三年。"),
    }
    short, long = sift(reading_desk, "哪些合同质保期少于两年？", room).matches
    assert (short.match, short.value.normal, short.reason) == ("yes", 18, "18个月 < 两年")
    assert (long.match, long.reason) == ("no", "三年 ≥ 两年")
    ((start, end),) = short.citations[0].value_spans
    assert short.citations[0].cited_text[start - short.citations[0].start :][: end - start] == "18个月"


@pytest.mark.model
@pytest.mark.parametrize(
    ("term", "match", "reason"),
    [
        ("The term of this Agreement is two years.", "yes", "March 1, 2026 < 2027"),
        ("This Agreement expires on the fifth anniversary of the Effective Date.", "no", "March 1, 2029 ≥ 2027"),
        ("This Agreement expires two years after the Launch Date.", "unsure", "No value here"),
    ],
)
def test_a_term_is_counted_from_the_contracts_date_and_from_no_other_event(reading_desk, term, match, reason):
    dated = document("# Supply Agreement", "This Agreement is dated 1 March 2024.", f"1. Term. {term}")
    found, _ = sift(reading_desk, "Which contracts expire before 2027?", {"a.md": dated, "c.md": ROOM["c.md"]}).matches
    assert found.match == match and reason in found.reason


@pytest.mark.model
def test_of_those_narrows_the_matches_before(reading_desk):
    first = sift(reading_desk, "Which contracts have no audit rights?")
    then = sift(reading_desk, "Which of those have a warranty period over 6 months?", history=[Turn.of(first, ())])
    assert outcomes(then) == "no yes no"


@pytest.mark.model
def test_a_contract_is_judged_as_amended_and_counted_once(reading_desk):
    amendment = document(
        "# Amendment No. 1 to the Supply Agreement", 'In clause 4, "18 months" is replaced by "36 months".'
    )
    answer = sift(
        reading_desk,
        "Which contracts have a warranty period over two years?",
        {"a.md": ROOM["a.md"], "d.md": amendment},
    )
    assert outcomes(answer) == "yes no"
    assert answer.matches[0].value.normal == 36 and "a.md" in answer.matches[1].reason


def test_a_language_model_reads_each_document_and_code_still_compares(tmp_path):
    def reply(request):
        prompt = prompt_of(request)
        if "audit rights" in str(request):
            return (replying("yes", "may audit") if "may audit" in prompt else replying("absent"))(request)
        words = next((own for own in ("18 months", "three years") if own in prompt), None)
        return (replying("value", words, words=words) if words else replying("absent"))(request)

    with scripted_server() as server:
        server.replies = {"/v1/models": [recorded("models")], CHAT: [reply]}
        desk = Desk(tmp_path, llm_url=server.url)
        audits = sift(desk, "Which contracts have audit rights?")
        assert (outcomes(audits), audits.usage.calls) == ("yes no no", 3)
        assert AUDIT in audits.matches[0].citations[0].cited_text
        assert outcomes(sift(desk, "Which contracts have a warranty period of at least 2 years?")) == "no yes no"


def test_the_command_lists_matches_without_a_model_and_writes_them_as_a_grid(command, tmp_path):
    for name, text in ROOM.items():
        (tmp_path / "work" / name).write_text(text, encoding="utf-8")
    assert command("add", ".", "--collection", "room")[0] == 0
    question = "Which contracts have audit rights?"
    status, printed, _ = command("ask", question, "--collection", "room", "--json", "--out", "../room.xlsx")
    matches = {match["document"]: match["match"] for match in json.loads(printed)["matches"]}
    assert status == 0 and matches["a.md"] != "no" and (matches["b.md"], matches["c.md"]) == ("no", "no")
    grid, quotes, *_ = load_workbook(tmp_path / "room.xlsx")
    assert [row[0] for row in grid.values] == ["Document", "a.md", "b.md", "c.md"] and grid["B4"].value == "No"
    assert AUDIT in grid["C2"].value
    assert AUDIT in quotes["D2"].value and office_faults((tmp_path / "room.xlsx").read_bytes()) == []
    status, _, complaint = command("ask", "How long is the warranty?", "a.md", "--out", "../other.xlsx")
    assert status == 1 and "does not ask which documents" in complaint
