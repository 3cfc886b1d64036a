"""Calculations whose operands stand in different places, or lack a unit."""

import pytest

from tests.asking import document

pytestmark = pytest.mark.model

CONTRACT = document(
    "# Grounds Maintenance Agreement",
    "This Agreement is made on March 10, 2025.",
    "## 1. Price",
    "The Contract Price is $240,000.",
    "## 2. Site",
    "The Gardener shall keep the lawns mown and the hedges trimmed.",
    "## 3. Deposit",
    "The Owner shall pay a deposit of 15% of the Contract Price.",
    "## 4. Survey",
    "The Gardener shall deliver the tree survey within 20 days after the date of this Agreement.",
    "## 5. Keys",
    "The fee for a lost key is $35.",
    "## 6. Badges",
    "The fee for a lost badge is $12.",
)
TENDER = document(
    "# 第一章 招标公告",
    "预算金额：96万元/年。",
    "投标截止时间：2025年5月6日。",
    "# 第二章 投标人须知",
    "投标有效期为投标截止之日起（60）天。",
    "投标保证金：18000元。",
    "招标文件售价：300元。",
)


@pytest.mark.parametrize(
    ("question", "text", "normal"),
    [
        ("How much is the deposit in dollars?", CONTRACT, 36000),
        ("What is the last date for the tree survey?", CONTRACT, "2025-03-30"),
        ("What do a lost key and a lost badge cost together?", CONTRACT, 47),
        ("投标有效期到哪一天？", TENDER, "2025-07-05"),
        ("保证金加招标文件一共多少钱？", TENDER, 18300),
        ("预算平均到每个月是多少？", TENDER, 80000),
    ],
)
def test_each_operand_is_found_and_cited(reading_desk, question, text, normal):
    answer = reading_desk.ask(question, text)
    assert answer.value.normal == normal and answer.calculation.citations


@pytest.mark.parametrize(
    ("question", "text", "normal"),
    [
        ("What percentage of the Contract Price is the deposit?", CONTRACT, 15),
        ("How much is the Contract Price?", CONTRACT, 240000),
        ("预算金额是多少钱？", TENDER, 960000),
    ],
)
def test_what_is_stated_is_not_calculated(reading_desk, question, text, normal):
    answer = reading_desk.ask(question, text)
    assert (answer.value.normal, answer.calculation) == (normal, None)
