"""A schedule that says a contract's terms again in other words."""

import pytest

from pincite.facts.judging.statements import judge_statement
from tests.asking import TENDER, document, quotes, table

CLAUSES = {
    "payment": "Customer shall pay each invoice within thirty (30) days of its receipt.",
    "warranty": "Supplier warrants the Goods against defects for two (2) years from delivery.",
    "disputes": "Any dispute under this Agreement shall be finally settled by arbitration.",
    "freight": "Supplier shall bear all freight and shipping costs for the Goods.",
}
ROWS = {
    "payment": "Payment terms|Invoices fall due 45 days after Customer gets them",
    "warranty": "Warranty|Faults in the Goods are covered for 24 months after delivery",
    "disputes": "Disputes|Disputes are decided by the courts",
    "freight": "Freight|Shipping costs are paid by Customer",
}


@pytest.fixture
def files(reading_desk):
    contract = document("# Supply Agreement", *(f"{n}. {text}" for n, text in enumerate(CLAUSES.values(), 1)))
    schedule = document("# Schedule 7 - Key Terms", table("Term|Summary", *ROWS.values()))
    return reading_desk.add(contract, "supply.md"), reading_desk.add(schedule, "Schedule 7.md")


@pytest.mark.model
@pytest.mark.parametrize(
    ("subject", "verdict"),
    [("payment", "conflict"), ("warranty", "consistent"), ("disputes", "conflict"), ("freight", "conflict")],
)
def test_each_subject_is_judged_by_itself(reading_desk, files, subject, verdict):
    answer = reading_desk.ask(f"Does Schedule 7 match the agreement on {subject}?", *files)
    assert answer.verdict == verdict and answer.confidence > 0.6
    row, clause = quotes(answer)[:2]
    assert ROWS[subject].partition("|")[2] in row and CLAUSES[subject] in clause


@pytest.mark.model
def test_a_subject_that_neither_place_has_gets_no_verdict(reading_desk, files):
    assert reading_desk.ask("Does Schedule 7 match the agreement on insurance?", *files).verdict is None


@pytest.mark.model
def test_check_reports_the_rows_that_differ(reading_desk, files):
    conflicts = [own for own in reading_desk.check(*files).findings if own.kind == "conflict"]
    cited = " ".join(citation.cited_text for finding in conflicts for citation in finding.citations)
    assert CLAUSES["payment"] in cited and CLAUSES["disputes"] in cited and CLAUSES["warranty"] not in cited


@pytest.mark.model
def test_a_rule_is_held_against_a_contract(reading_desk, files):
    documents, model = reading_desk.questions.shards.open(files[:1]), reading_desk.questions.model()
    met, broken = (
        judge_statement(f"Invoices must be paid within at least {days} days", documents, model, is_rule=True)
        for days in (20, 60)
    )
    assert (met.leaning, broken.outcome) == ("agrees", "conflicts")
    assert "30" in documents[0].parse.text[slice(*broken.matches[0].deciding)]


def test_a_clause_against_its_schedule_loads_no_model(desk):
    desk.questions.generator._model = lambda: pytest.fail("the model was asked for")
    answer = desk.ask("第三章第二节提到的付款节点是否与附件五的表格一致？", TENDER)
    assert (answer.verdict, answer.confidence) == ("conflict", 0.95)
