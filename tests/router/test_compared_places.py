"""Which places and documents a comparison means, however it names them."""

import pytest

from pincite.facts.judging.asked import subject_asked
from pincite.router.retrieval.sides import sides_of
from tests.asking import document, table

TERMS = {
    "第一章 招标公告": "两年",
    "第二章 投标人须知": "24个月",
    "第三章 采购需求": "三年",
    "第四章 评标办法": "两年",
    "附件1 承诺": "一年",
}
CHAPTERS = document(*(f"# {title}\n\n质保期为{term}。" for title, term in TERMS.items()))
SECTIONS = document(*(f"# Section {number}. Terms\n\nThe fee is ${number}00." for number in (1, 2, 3)))
AGREEMENT = document("# Supply Agreement", "## Section 1. Price", "The fee is $100.")


def places(answer):
    return [(place.label, place.status) for place in answer.constraints.places]


@pytest.mark.parametrize(
    ("question", "text", "labels"),
    [
        ("第一章，附件1的质保期一致吗", CHAPTERS, ["第一章", "附件1"]),
        ("招标公告，第二章的质保期一致吗", CHAPTERS, ["招标公告", "第二章"]),
        ("第一章，采购需求，这两处的质保期一致吗", CHAPTERS, ["第一章", "采购需求"]),
        ("第一、三章的质保期一致吗", CHAPTERS, ["第一", "第三章"]),
        ("第一、二、三章的质保期一致吗", CHAPTERS, ["第一", "二", "第三章"]),
        ("第一章和第二章的评标办法一致吗", CHAPTERS, ["第一章", "第二章"]),
        ("Do Sections 1 and 3 agree on the fee?", SECTIONS, ["sections 1", "3"]),
        ("Is the fee the same in Sections 1, 2 and 3?", SECTIONS, ["sections 1", "2", "3"]),
    ],
)
def test_each_place_of_a_list_is_found(desk, question, text, labels):
    answer = desk.ask(question, text)
    assert answer.constraints.intent == "compare"
    assert places(answer) == [(label, "found") for label in labels]


def test_a_place_that_is_not_there_is_said_to_be_missing(desk):
    answer = desk.ask("第一章和第九章的质保期一致吗", CHAPTERS)
    assert (answer.status, answer.verdict) == ("not_found", None)
    assert "第九章" in answer.answer


def test_a_chapter_that_the_outline_missed_is_not_said_to_be_missing(desk):
    text = document("# 第一章 总则", "质保期为两年。", "```\n前言\n第二章 售后\n质保期为三年。\n```")
    assert desk.ask("第一章和第二章的质保期一致吗", text).verdict == "conflict"


@pytest.mark.parametrize(
    "question",
    ["投标文件和招标文件的质保期一致吗", "招标文件要求的质保期，投标文件对得上吗", "质保期和招标文件一致吗"],
)
def test_a_bid_is_compared_with_its_tender_and_no_tender_with_itself(desk, question):
    tender = document("# 示例项目招标文件", "## 第一章 公告", "质保期为三年。", "## 第二章 需求", "质保期为36个月。")
    bid = document("# 示例项目投标文件", "质保期为24个月。")
    answer = desk.ask(question, desk.add(tender, "a.md"), desk.add(bid, "b.md"))
    assert answer.verdict == "conflict"
    assert {citation.document for citation in answer.citations} == {"a.md", "b.md"}


@pytest.mark.parametrize(("name", "cited"), [("Amendment No. 2", "y.md"), ("the first amendment", "x.md")])
def test_an_amendment_is_a_place(desk, name, cited):
    files = [desk.add(AGREEMENT, "main.md")] + [
        desk.add(document(f"# Amendment No. {number}", f"The fee is ${number}50."), file)
        for number, file in ((1, "x.md"), (2, "y.md"))
    ]
    answer = desk.ask(f"Is the fee in {name} the same as in Section 1?", *files)
    assert [citation.document for citation in answer.citations] == [cited, "main.md"]
    assert ("amendment no. 3", "missing") in places(desk.ask("Does Amendment No. 3 match Section 1?", *files))


def test_a_place_outside_the_described_document_is_not_missing(desk):
    schedule = desk.add(document("# Prices", "The fee is $200."), "Schedule 4.md")
    answer = desk.ask("Does the supply agreement match Schedule 4 on the fee?", desk.add(AGREEMENT, "a.md"), schedule)
    assert answer.verdict == "conflict"


def compared(desk, question, *files):
    documents = desk.questions.shards.open([desk.add(text, name) for name, text in files])
    query = desk.questions.router.understand(question, documents)
    if query.constraints.intent != "compare":
        return None
    return subject_asked(query), sorted(side[0].document.ref.name for side in sides_of(query))


SUMMARY = ("附件7.md", document("# 附件7 商务条款汇总表", table("序号|事项|约定", "1|保修|两年", "2|评标办法|最低价")))
KEY_TERMS = ("Schedule Q.md", document("# Schedule Q", "The fee is $200."))


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("附件7写的质保期对吗？", "质保期"),
        ("附件7有没有写错质保期？", "质保期"),
        ("附件7（商务条款汇总）里的质保期和正文一致吗？", "质保期"),
        ("附件7第1项和正文关于质保期的约定一致吗？", "质保期"),
        ("关于评标办法，附件7和正文是否一致？", "评标办法"),
        ("Is Schedule Q right about the fee?", "fee"),
        ("Does Schedule Q depart from the supply agreement on the fee?", "fee"),
        ("Do the agreement and Schedule Q agree when the fee is due?", "fee is due"),
    ],
)
def test_an_attachment_is_held_against_its_document(desk, question, subject):
    files = [("a.md", AGREEMENT), KEY_TERMS] if question.isascii() else [("a.md", CHAPTERS), SUMMARY]
    assert compared(desk, question, *files) == (subject, sorted(name for name, _ in files))


@pytest.mark.parametrize(
    "question", ["Does Schedule Q of the agreement set a fee?", "Does Schedule Q give the right to a refund?"]
)
def test_a_question_about_an_attachment_alone_compares_nothing(desk, question):
    assert compared(desk, question, ("a.md", AGREEMENT), KEY_TERMS) is None


@pytest.mark.parametrize(
    ("question", "months"), [("招标文件要求的质保期是多久？", 36), ("我们承诺的质保期是多久？", 24)]
)
def test_what_is_required_is_asked_of_the_tender_and_what_is_offered_of_the_bid(desk, question, months):
    tender, bid = document("# 示例项目招标文件", "质保期为36个月。"), document("# 示例项目投标文件", "质保期为24个月。")
    answer = desk.ask(question, desk.add(tender, "a.md"), desk.add(bid, "b.md"))
    assert answer.value.normal == months and not answer.parts


def test_an_article_is_the_outer_number_where_the_inner_ones_start_again(desk):
    parts = {"一、服务内容": "保洁", "二、合同期限": "续签", "三、付款": "发票"}
    text = document(
        *(f"{title}\n\n1. 关于{word}的第一项约定。\n\n2. 关于{word}的第二项约定。" for title, word in parts.items())
    )
    answer = desk.ask("第二条说了什么？", text)
    assert places(answer) == [("第二条", "found")] and "合同期限" in answer.citations[0].cited_text


def test_limbs_are_places_without_their_word(desk):
    text = document("## 4. Fees", "(a) The fee is $100.", "(b) The fee is $200.")
    assert places(desk.ask("Do 4(a) and 4(b) agree on the fee?", text)) == [("4(a)", "found"), ("4(b)", "found")]
