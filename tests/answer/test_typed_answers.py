"""The forms that an answer takes with the default models. How often they are right is for tests/quality to say."""

import pytest

from tests.asking import CONTRACT, document, quotes, table

pytestmark = pytest.mark.model

LEASE = document(
    "# Lease",
    "## 1. Rent",
    "The rent for each lease year is as follows.",
    table("Lease year|Annual rent", "Third|$30,000", "Fourth|$34,000", "Fifth|$38,000"),
    "## 2. Services",
    "2.1 The Supplier shall remove trash every Friday.",
    "2.2 The Tenant shall not keep animals on the premises.",
    "2.3 The Tenant may park two cars in the yard.",
    "## 3. Default",
    "Each of the following is an event of default:",
    "(a) the Tenant fails to pay rent when due;",
    "(b) the Tenant abandons the premises;",
    "(c) the Tenant becomes insolvent.",
    "## 4. Notices",
    "Notices go by registered post.",
)
TENDER = document(
    "# 第一章 招标公告",
    "1. 本项目最高限价为330万元。",
    "2. 本项目不接受联合体投标。",
    "# 第二章 合同条款",
    "1. 履约保证金为合同金额的5%。",
    "2. 乙方逾期交货的，每逾期一日支付违约金2000元。",
    "3. 质保期为三年。",
)


def test_an_everyday_word_does_not_veto_its_own_sentence(reading_desk):
    answer = reading_desk.ask("When must the Supplier remove trash?", LEASE)
    assert (answer.status, quotes(answer)) == ("answered", ["2.1 The Supplier shall remove trash every Friday."])


def test_the_value_stands_first_and_its_quote_once(reading_desk):
    answer = reading_desk.ask("What is the rent in year 5?", LEASE)
    assert (answer.value.kind, answer.value.normal, answer.value.unit) == ("money", 38000, "USD")
    assert answer.answer == "$38,000 — Fifth | $38,000 [1]"


@pytest.mark.parametrize(
    ("question", "text", "normal"),
    [
        ("Can the tenant keep animals?", LEASE, "no"),
        ("Can the tenant park in the yard?", LEASE, "yes"),
        ("接受联合体投标吗？", TENDER, "no"),
    ],
)
def test_yes_or_no_comes_with_the_words_that_say_so(reading_desk, question, text, normal):
    answer = reading_desk.ask(question, text)
    assert (answer.value.kind, answer.value.normal, len(answer.citations)) == ("yes_no", normal, 1)


def test_a_list_is_whole(reading_desk):
    answer = reading_desk.ask("What are the events of default?", LEASE)
    assert [quote[:3] for quote in quotes(answer) if quote.startswith("(")] == ["(a)", "(b)", "(c)"]
    assert (answer.value.kind, answer.notes) == ("list", ())


@pytest.mark.parametrize(
    ("question", "normal", "operands"),
    [("按最高限价中标，履约保证金要交多少钱？", 165000, 2), ("逾期交货10天要付多少违约金？", 20000, 1)],
)
def test_code_calculates_from_cited_operands(reading_desk, question, normal, operands):
    answer = reading_desk.ask(question, TENDER)
    assert (answer.value.normal, len(answer.calculation.citations)) == (normal, operands)
    assert f"{answer.value.text} = {answer.calculation.expression} — " in answer.answer


def test_confidence_is_there_whenever_something_is_cited(reading_desk):
    answers = [reading_desk.ask(q, CONTRACT) for q in ("How long is the warranty?", "What colour is the roof?")]
    assert [(answer.status, answer.confidence is None) for answer in answers] == [
        ("answered", False),
        ("not_found", True),
    ]
    assert 0.5 <= answers[0].confidence <= 1


def test_a_value_that_is_said_twice_is_never_added_to_itself(reading_desk):
    text = document(
        "# 1 Security",
        "The Performance Bond is USD 90,000.",
        *(f"# {number} Other\n\nThe parties shall meet." for number in range(2, 6)),
        "# Schedule 1 Amounts",
        table("Item|Amount", "Performance Bond|USD 90,000"),
    )
    assert reading_desk.ask("How much is the Performance Bond in total?", text).calculation is None


def test_a_plain_question_gets_the_stated_value_and_no_arithmetic(reading_desk):
    text = document("# 付款", "1. 定金为合同总价的20%。", "2. 进度款为合同总价的70%。", "3. 尾款为合同总价的10%。")
    answer = reading_desk.ask("进度款占合同总价的多少？", text)
    assert (answer.value.normal, answer.calculation) == (70, None)


def test_a_clause_is_cited_before_the_table_that_repeats_it(reading_desk):
    text = document(
        "# 1 Warranty",
        "The Seller warrants the pumps for two years from delivery.",
        "# Schedule 1 Warranty Periods",
        table("Item|Warranty", "Pumps|24 months", "Valves|6 months"),
    )
    assert reading_desk.ask("How long is the warranty on the pumps?", text).value.text == "two years"
