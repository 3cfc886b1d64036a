"""One document that says a thing twice, in places that the question only describes."""

import pytest

from tests.asking import document

pytestmark = pytest.mark.model


def contract(rate):
    return document(
        "# Repair Agreement",
        "## 1. Extra Work",
        "Extra work is charged at a labour rate of $64 per hour, and parts at cost plus 10%.",
        "## 2. Access",
        "The Owner shall give access on 3 days' notice.",
        "## 3. Call-Outs",
        f"For call-outs the labour rate is ${rate} per hour, with at least 2 hours charged.",
    )


def tender(days, code="HZ-20250311"):
    return document(
        "# 第一章 招标公告",
        "项目编号：HZ-20250311",
        "# 第二章 投标人须知",
        "项目编号：HZ-20250311",
        "招标人在收到评标报告后3日内公示中标候选人，公示期为5日。",
        "# 第三章 评标办法",
        f"中标候选人公示期为{days}日。",
        "# 第四章 投标文件格式",
        f"我方已阅读招标文件（项目编号：{code}）。",
    )


@pytest.mark.parametrize("rate", [64, 46])
def test_two_described_clauses_are_compared(reading_desk, rate):
    answer = reading_desk.ask("Is the labour rate for extra work the same as the one for call-outs?", contract(rate))
    assert (answer.verdict == "conflict") == (rate != 64)
    assert answer.answer.count(f"$64 [1] / ${rate} [2]") == 1 and "[2] /" not in answer.answer


@pytest.mark.parametrize(
    ("question", "text"),
    [("第二章和第三章的公示期一致吗？", tender(3)), ("项目编号前后一致吗？", tender(5, "HZ-20240311"))],
)
def test_a_value_that_agrees_does_not_vouch_for_one_that_differs(reading_desk, question, text):
    answer = reading_desk.ask(question, text)
    assert answer.constraints.intent == "compare" and answer.verdict != "consistent"
