"""What a plain question gets when the document has the clause, lacks it, or leaves it blank."""

import pytest

from tests.asking import CONTRACT, document


@pytest.mark.parametrize(
    ("question", "words"),
    [("What is the payment period?", "thirty (30) days"), ("How long is the cure period?", "material breach")],
)
@pytest.mark.model
def test_a_clause_is_found_by_its_name_in_the_trade(reading_desk, question, words):
    answer = reading_desk.ask(question, CONTRACT)
    assert answer.status == "answered" and words in answer.citations[0].cited_text


@pytest.mark.parametrize(
    "question", ["Who must indemnify whom?", "What happens on force majeure?", "How long does confidentiality last?"]
)
@pytest.mark.model
def test_a_missing_clause_is_not_answered_with_another(reading_desk, question):
    assert reading_desk.ask(question, CONTRACT).status == "not_found"


def test_a_blank_field_is_no_answer(desk):
    text = document("# 第一章 专用条款", "逾期竣工违约金的计算方法为： 。", "承包人应当保持现场整洁。")
    assert desk.ask("逾期竣工违约金怎么算？", text).status == "not_found"


@pytest.mark.model
def test_the_name_of_a_chapter_may_be_the_subject(reading_desk):
    text = document(
        "# 第一章 招标公告", "本项目评标办法采用综合评估法。", "# 第二章 评标办法", "本工程采用商品混凝土。"
    )
    assert "综合评估法" in reading_desk.ask("采用什么评标办法？", text).citations[0].cited_text


@pytest.mark.model
@pytest.mark.xfail(reason="the reader prefers a special case that has a number to a general rule that has none")
def test_one_clauses_number_does_not_head_an_answer_of_several(reading_desk):
    text = document(
        "1. Each party's entire liability under this Agreement will not exceed the General Cap.",
        "2. For trials and previews, whatever else is agreed between the parties here, "
        "the Provider's liability will not exceed a cap of US$500.",
    )
    answer = reading_desk.ask("What is the liability cap?", text)
    assert len(answer.citations) == 2 and not answer.answer.startswith("US$500")


@pytest.mark.model
def test_termination_for_cause_is_no_yes_to_termination_for_convenience(reading_desk):
    text = document(
        "# Haulage Agreement",
        "1. The Carrier shall collect the goods each weekday.",
        "2. Either party may terminate this Agreement by written notice if the other becomes insolvent.",
    )
    answer = reading_desk.ask("Can a party terminate for convenience?", text)
    assert answer.status != "answered" or (answer.value and answer.value.normal == "no")
