"""Answers from amended documents."""

import pytest

from pincite.cli.output.answers import render_answer
from pincite.model.answer import Answer
from tests.amended import CONTRACT, TENDER, amendment, notice
from tests.asking import Desk, quotes, table


def _ask(desk: Desk, question: str, *texts: str) -> Answer:
    return desk.ask(question, *(desk.add(text, f"file{number}.md") for number, text in enumerate(texts)))


def _cited(answer: Answer) -> list[tuple[str, bool]]:
    return [(citation.document, citation.superseded) for citation in answer.citations]


def test_the_current_value_comes_first_and_the_old_ones_are_superseded(desk: Desk) -> None:
    first = notice(table("条款|原内容|更正为", "1.2|2026年3月20日9:30|2026年3月27日9:30"))
    second = notice("投标截止时间由2026年3月27日9:30延期至2026年4月8日14:00。", "2026年3月18日")
    answer = _ask(desk, "投标截止时间是什么时候？", second, TENDER, first)
    assert answer.status == "answered" and not answer.parts
    assert answer.value and answer.value.normal == "2026-04-08T14:00"
    assert answer.answer.startswith("2026年4月8日14:00") and "2026年3月20日9:30" in answer.answer
    assert _cited(answer) == [("file0.md", False), ("file2.md", True), ("file1.md", True)]
    assert render_answer(answer).count("(superseded)") == 2


def test_a_change_by_address_alone_is_found_from_the_clause(desk: Desk) -> None:
    changed = amendment('Section 3.2 is amended by deleting "30 days" and inserting "45 days".')
    answer = _ask(desk, "Within how many days must an invoice be paid?", CONTRACT, changed)
    assert answer.value and (answer.value.normal, answer.status) == (45, "answered")
    assert _cited(answer) == [("file1.md", False), ("file0.md", True)]
    untouched = _ask(desk, "How many days of notice are needed to terminate?", CONTRACT, changed)
    assert untouched.value and untouched.value.normal == 30
    assert _cited(untouched) == [("file0.md", False)] and not untouched.notes


def test_quoted_old_words_are_not_the_answer(desk: Desk) -> None:
    answer = _ask(desk, "运输费用由谁承担？", TENDER, notice("将“运输费用由采购人承担”修改为“运输费用由中标人承担”。"))
    assert quotes(answer)[0] == "运输费用由中标人承担"
    assert _cited(answer) == [("file1.md", False), ("file0.md", True)]


def test_what_a_bidder_asked_for_in_vain_is_not_the_answer(desk: Desk) -> None:
    answer = _ask(desk, "交货期是多少天？", TENDER, notice("问1：交货期能否延长为90天？\n\n答：按招标文件执行。"))
    assert answer.value and answer.value.normal == 60
    assert _cited(answer) == [("file0.md", False)]


def test_a_deleted_clause_has_no_value(desk: Desk) -> None:
    answer = _ask(desk, "How much is the termination charge?", CONTRACT, amendment("Section 4.2 is deleted."))
    assert answer.value is None and answer.answer.startswith("This no longer applies.")
    assert _cited(answer) == [("file1.md", False), ("file0.md", True)]


def test_a_list_loses_deleted_items_and_gains_added_ones(desk: Desk) -> None:
    changes = notice("1、删除第二章第2.4条第（2）项。\n\n2、第二章第2.4条增加一项：“（4）提供售后承诺函。”")
    answer = _ask(desk, "投标人应提交哪些材料？", TENDER, changes)
    current = "".join(citation.cited_text for citation in answer.citations if not citation.superseded)
    assert all(item in current for item in ("营业执照", "检测报告", "售后承诺函")) and "样品" not in current
    assert [citation.cited_text for citation in answer.citations if citation.superseded] == ["（2）提供样品一套；"]


def test_an_unplaced_change_is_a_note_where_it_may_matter(desk: Desk) -> None:
    changed = amendment("Section 9.9 is replaced with the following: Invoices are payable by the Customer on receipt.")
    answer = _ask(desk, "When must the Customer pay an invoice after receipt?", CONTRACT, changed)
    assert "file1.md" in {citation.document for citation in answer.citations} or (
        answer.status == "needs_review" and [note.code for note in answer.notes] == ["unplaced_change"]
    )
    assert not _ask(desk, "How much is the annual fee?", CONTRACT, changed).notes


@pytest.mark.parametrize(
    "change",
    [
        "问1：交货期60日太紧，能否放宽？\n\n答：可以，75日内送到即可。",
        "问1：交货期60日太紧，能否放宽？\n\n答：交货期按75日执行。",
        "因厂房施工滞后，交货期及安装进度顺延，由原定期限延长至75日。",
    ],
)
def test_a_value_that_an_amendment_gives_for_what_is_asked_holds_though_it_was_not_placed(
    desk: Desk, change: str
) -> None:
    answer = _ask(desk, "交货期是多少天？", TENDER, notice(change))
    assert answer.value and answer.value.normal == 75
    assert [document for document, superseded in _cited(answer) if not superseded] == ["file1.md"]
    untouched = _ask(desk, "质保期是多久？", TENDER, notice(change))
    assert untouched.value and untouched.value.normal == 24


def test_of_two_new_values_in_one_sentence_the_question_picks_one(desk: Desk) -> None:
    changed = notice("交货期调整为45日内，预算金额调整为180万元。")
    values = [_ask(desk, question, TENDER, changed).value for question in ("交货期是多少天？", "预算金额是多少？")]
    assert [value and value.normal for value in values] == [45, 1_800_000]


def test_the_original_value_may_be_asked_for(desk: Desk) -> None:
    answer = _ask(desk, "原来的交货期是多少天？", TENDER, notice("交货期调整为45日内。"))
    assert answer.value and answer.value.normal == 60
    assert _cited(answer) == [("file0.md", True)]
    assert [note.code for note in answer.notes] == ["superseded"] and "45日" in answer.notes[0].message


def test_check_finds_no_conflict_between_a_tender_and_its_addendum(desk: Desk) -> None:
    refs = desk.add(TENDER), desk.add(notice("1、质保期：36个月。\n\n2、预算金额：180万元。"), "notice.md")
    assert [finding for finding in desk.check(*refs).findings if finding.kind == "conflict"] == []


@pytest.mark.model
@pytest.mark.parametrize(
    ("change", "question", "normal"),
    [
        ("删除第二章第2.3条，本项目不再收取履约保证金。", "要交履约保证金吗？", "no"),
        ("问1：可否由两家公司联合投标？\n\n答：可以。本项目接受联合体投标。", "接受联合体投标吗？", "yes"),
        ("第二章第2.2条更正为36个月。", "质保期还是24个月吗？", "no"),
        ("第二章增加2.5条：中标人应在验收后10日内到采购人厂区培训3次。", "要培训几次？", 3),
        ("第二章增加2.5条：中标人应在验收后10日内到采购人厂区培训3次。", "在哪里培训？", None),
    ],
)
def test_an_amendments_words_are_headed_only_by_what_was_asked(
    reading_desk: Desk, change: str, question: str, normal: object
) -> None:
    answer = _ask(reading_desk, question, TENDER, notice(change))
    assert (answer.status, answer.value and answer.value.normal) == ("answered", normal)
    assert _cited(answer)[0] == ("file1.md", False)


@pytest.mark.parametrize("model", [pytest.param("reading_desk", marks=pytest.mark.model), "desk"])
def test_the_last_of_many_changes_to_one_value_answers(request: pytest.FixtureRequest, model: str) -> None:
    desk = request.getfixturevalue(model)
    change = "Section 3.2 is amended to read: The Customer shall pay each invoice within {} days of receipt."
    texts = (amendment(change.format(30 + 5 * number), f"Amendment No. {number}") for number in range(1, 6))
    refs = [desk.add(text, f"file{number}.md") for number, text in enumerate([CONTRACT, *texts])]
    assert "55 days" in desk.ask("Within how many days must an invoice be paid?", *refs).citations[0].cited_text


@pytest.mark.parametrize(
    "later",
    [
        "更正公告第2条作废，恢复按招标文件执行。",
        "问1：质保期以哪个为准？\n\n答：更正公告第2条不再执行，以招标文件原规定为准。",
        table("序号|更正项|更正前内容|更正后内容", "1|更正公告第2条|调整为36个月|本条撤销，仍按原文件执行"),
    ],
)
def test_what_a_withdrawn_change_had_replaced_holds_again(desk: Desk, later: str) -> None:
    texts = TENDER, notice("1、交货期调整为45日内。\n\n2、质保期调整为36个月。"), notice(later, "2026年3月9日")
    answer = _ask(desk, "质保期是多久？", *texts)
    assert answer.value and (answer.value.text, answer.status) == ("24个月", "answered")
    assert _cited(answer) == [("file0.md", False)]
    assert "withdrawn_change" in [note.code for note in answer.notes]
    assert _ask(desk, "交货期是多少天？", *texts).answer.startswith("45日")


def test_an_english_amendment_may_take_back_an_earlier_one(desk: Desk) -> None:
    first = amendment('1. Section 3.2 is amended by deleting "30 days" and inserting "45 days".')
    second = amendment("1. Section 1 of Amendment No. 1 is hereby withdrawn.", "Amendment No. 2")
    answer = _ask(desk, "Within how many days must an invoice be paid?", CONTRACT, first, second)
    assert answer.value and answer.value.normal == 30


def test_words_that_ask_for_the_current_state_change_no_answer(desk: Desk) -> None:
    texts = TENDER, notice("质保期调整为36个月。")
    plain, current = (
        _ask(desk, question, *texts) for question in ("质保期是多久？", "按更正后的要求，质保期现在是多久？")
    )
    assert (current.answer, current.confidence) == (plain.answer, plain.confidence)
    assert current.question.startswith("按更正后的要求")


def test_a_value_that_a_bidder_is_refused_is_not_the_answer(desk: Desk) -> None:
    answer = _ask(
        desk, "交货期是多少天？", TENDER, notice("1、问：交货期能否延长为90天？\n\n答：不能，按招标文件执行。")
    )
    assert answer.value and answer.value.normal == 60


def test_a_value_that_an_unplaced_change_strikes_is_never_sure(desk: Desk) -> None:
    tender = TENDER + "\n4.1 投标有效期为90天。\n\n4.2 样品保留90天。\n"
    answer = _ask(desk, "投标有效期是多少天？", tender, notice("第九章第8条中的“90天”修改为“120天”。"))
    assert answer.status == "needs_review" or answer.answer.startswith("120天")
