"""A filing's statements are found by their names, their lines and the ratios made of them."""

import pytest

from tests.asking import document, table

FILLER = [f"Other item {name}|{at}|{at + 1}" for at, name in enumerate("abcdefg")]
TALK = [f"In segment {at}, liquidity and the quick ratio were discussed, as was the balance sheet." for at in range(9)]
REPORT = document(
    "# Annual Report",
    *(f"## Segment {at}\n\n{words}" for at, words in enumerate(TALK)),
    "## Balance Sheet",
    table("Parent only|2024|2023", "Total current assets|11|12", *FILLER),
    "## Consolidated Balance Shee t",
    table("Item|2024|2023", "Total current assets|910|820", "Total current liabilities|450|400", *FILLER),
    "## Consolidated Statements of Cash Flows",
    table("Item|2024|2023", "Purchases of property, plant and equipment|(75)|(60)", *FILLER),
)


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What does the quick ratio say about liquidity in each segment?", "910"),
        ("What does the balance sheet show as current liabilities?", "450"),
        ("What was capex in the segments?", "(75)"),
    ],
)
def test_the_rows_of_the_groups_statement_come_before_the_talk_that_is_not_cited(desk, question, row):
    assert any(row in passage.text for passage in desk.ask(question, REPORT).passages[: len(TALK) - 2])


def test_a_contract_that_speaks_of_revenue_has_no_statement(desk):
    ref = desk.add(document("# Licence", "1. The Licensee shall send a balance sheet and pay 5% of revenue."))
    router, opened = desk.questions.router, desk.questions.shards.open([ref])
    assert router.retrieve(router.understand("What share of revenue is paid?", opened)).named == []
