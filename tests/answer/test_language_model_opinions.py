"""The operations beside `ask` in which a language model pairs and judges."""

import re

import pytest

from pincite import Library
from tests.asking import Desk, document, quotes, table
from tests.scripted_model import CHAT, prompt_of, replying, step, words
from tests.servers import recorded, scripted_server, streamed

FILLER = [f"## {n}. Lot {n}\n\nLot {n} is packed apart. {'Other words follow. ' * 20}" for n in range(10, 70)]
BASE = document(
    "# Supply Agreement",
    "## 1. Price",
    "1.1 The price is $200,000.",
    "## 2. Payment",
    "2.1 Invoices are payable within 30 days after delivery.",
    "2.2 The Buyer bears the freight.",
    *FILLER,
)
AMENDMENT = document(
    "# Amendment No. 1 to the Supply Agreement",
    "Dated March 3, 2031.",
    'In Section 2.1, "30 days" is replaced by "45 days".',
    'In Section 1.1, "$200,000" is replaced by "$240,000".',
)
SUMMARISED = document(
    BASE,
    "# Schedule 1 Summary of Key Terms",
    table("Term|Summary", "Carriage|Paid for by the vendor", "Bills|Settled a month or so from arrival"),
)
TWO_LOTS = document(
    "# 1. Pumps", "The warranty period is 24 months.", "# 2. Valves", "The warranty period is 12 months."
)


@pytest.fixture
def server():
    with scripted_server() as server:
        server.replies["/v1/models"] = [recorded("models")]
        yield server


@pytest.fixture
def desk(tmp_path, server):
    return Desk(tmp_path, llm_url=server.url, reader="none", llm_retries=0)


def by_question(**replies):
    """The reply whose name is a word of the prompt's last line; otherwise that the text is silent."""

    def reply(request):
        asked = prompt_of(request).rpartition("\n")[2]
        return next((own for word, own in replies.items() if word in asked), replying("absent"))(request)

    return reply


def conflicts(check):
    return [[own.cited_text for own in found.citations] for found in check.findings if found.kind == "conflict"]


@pytest.mark.parametrize(
    "reply", [replying("value", "replaced by", words="45 days"), replying("value", "Invoices", words="30 days")]
)
def test_a_clause_is_read_once_beside_its_change_and_the_answer_is_current(desk, server, reply):
    server.replies[CHAT] = [reply]
    answer = desk.ask("When are invoices payable?", desk.add(AMENDMENT, "b.md"), desk.add(BASE, "a.md"))
    (prompt,) = map(prompt_of, server.sent(CHAT))
    old, new = (re.search(rf"\[(S\d+)\] {own}", prompt)[1] for own in ("2.1 Invoices", "In Section 2.1"))
    assert f"{old} by {new}" in prompt and "to the latest: a.md; b.md" in prompt
    assert (answer.status, answer.value.normal) == ("answered", 45)
    assert [own.superseded for own in answer.citations] == [False, True] and "30 days" in quotes(answer)[1]


def test_a_calculation_from_a_replaced_number_needs_review(desk, server):
    half = step("quotient", words("$200,000", "The price is"), {"id": "", "words": "2"})
    quarter = step("quotient", {"id": "R1", "words": ""}, {"id": "", "words": "2"})
    server.replies[CHAT] = [replying("calculation", steps=[half, quarter])]
    answer = desk.ask("What is a quarter of the price?", desk.add(BASE, "a.md"), desk.add(AMENDMENT, "b.md"))
    assert answer.status == "needs_review" and "superseded" in [note.code for note in answer.notes]


def test_check_has_the_model_pair_and_judge_a_summary(desk, server):
    freight = replying("no", "bears the freight", words="The Buyer bears")
    server.replies[CHAT] = [by_question(Carriage=freight, Bills=replying("no", "Settled a month"))]
    assert conflicts(desk.check(SUMMARISED)) == [
        ["Carriage\tPaid for by the vendor", "2.2 The Buyer bears the freight."]
    ]


@pytest.mark.parametrize(
    ("reply", "count", "codes"),
    [
        (replying("no", "12 months"), 1, []),
        (replying("yes", "12 months"), 1, []),
        (streamed("not JSON"), 1, []),
        ((503, "{}"), 1, ["model_failed"]),
        (replying("absent"), 0, ["conflict_set_aside"]),
    ],
)
def test_a_conflict_of_values_is_set_aside_only_as_two_matters_and_never_in_silence(desk, server, reply, count, codes):
    server.replies[CHAT] = [reply]
    check = desk.check(TWO_LOTS)
    assert (len(conflicts(check)), [note.code for note in check.notes]) == (count, codes)


def test_review_takes_the_models_outcomes_but_no_broken_bound_is_met(tmp_path, server):
    rules = [
        "Payment terms must be at least 45 days.",
        "The price must not exceed $250,000.",
        "The Supplier must bear the freight.",
        "The Supplier must carry insurance.",
    ]
    server.replies[CHAT] = [
        by_question(
            Payment=replying("yes", "Invoices", words="within 30 days"),
            price=replying("yes", "The price is", words="$200,000"),
            freight=replying("no", "The Buyer bears", words="The Buyer bears"),
        )
    ]
    (tmp_path / "rules.txt").write_text("\n".join(rules), encoding="utf-8")
    (tmp_path / "contract.md").write_text(BASE, encoding="utf-8")
    with Library(tmp_path / "home", llm_url=server.url, reader="none") as library:
        (row,) = library.review(tmp_path / "rules.txt", tmp_path / "contract.md").rows
    results = sorted(row.results, key=lambda own: own.number)
    assert [own.outcome for own in results] == ["needs_review", "met", "deviates", "missing"]
    assert "30 days < 45 days" in results[0].reason and "Buyer bears" in results[2].citations[0].cited_text
