import pytest

from pincite.router.retrieval.references import references_in
from pincite.router.route import Evidence
from tests.asking import document, quotes, table

WORKS = document(
    "# Works Agreement",
    '1.01 The roof repairs start on 4 March 2031 (the "Start Date").',
    '1.02 "Key Staff" means the site manager and the surveyor.',
    "2.01 If the Owner shows no proof of funds, Section 3.01 shall apply.",
    "2.02 Key Staff must attend within a week of the Start Date, as Section 12 of the Safety Act requires.",
    "3.01 The Builder may stop work and remove its scaffolding from the site.",
)
NOTICE = document(
    "# 第二章 投标人须知",
    "## 投标人须知前附表",
    table("条款号|条款名称|编列内容", "1.9|踏勘现场|不组织", "1.11|分包|不允许分包", "3.3|投标有效期|75日"),
    "## 1. 总则",
    "1.11 本项目能否分包，以投标人须知前附表的规定为准。",
)


def referred_to(desk, text, words):
    (opened,) = desk.questions.shards.open([desk.add(text)])
    sentence = next(opened.sentences(opened.parse.text.index(words)))
    return {
        (own.kind, sentence.folded[slice(*own.span)]): "".join(opened.parse.text[t.start : t.end] for t in own.targets)
        for own in references_in(Evidence(opened, sentence), [opened])
    }


def test_terms_are_referred_to_however_they_are_defined_and_a_statute_is_not(desk):
    found = referred_to(desk, WORKS, "must attend")
    assert found.keys() == {("term", "key staff"), ("term", "start date")}
    assert "surveyor" in found["term", "key staff"] and "4 March 2031" in found["term", "start date"]


def test_a_data_sheet_has_a_row_for_the_clause_that_points_to_it(desk):
    found = referred_to(desk, NOTICE, "本项目能否分包")
    assert "不允许分包" in found["row", "投标人须知前附表"] and "踏勘" not in found["row", "投标人须知前附表"]
    assert "本项目能否分包" not in found["part", "投标人须知前附表"]


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "text", "words"),
    [
        ("What can the builder do if the owner shows no proof of funds?", WORKS, "stop work"),
        ("须知1.11说的分包，到底允不允许？", NOTICE, "不允许分包"),
    ],
)
def test_what_the_best_sentence_refers_to_is_quoted(reading_desk, question, text, words):
    answer = reading_desk.ask(question, text)
    assert any(words in quote for quote in quotes(answer)[:2])
    assert answer.value is None or answer.value.normal != "yes"


@pytest.mark.parametrize(
    ("question", "text", "words"),
    [
        (
            "What does section II say?",
            document("I. Term. One year.", "II. Fees. The fee is $90.", "III. Law. Ohio."),
            "Fees",
        ),
        (
            "What is in Article 5?",
            document("4.1 Goods come by road.", "5.1 The fee is $90.", "5.2 Tax is extra."),
            "$90",
        ),
        ("What does the builder get to do under 3.01?", WORKS, "stop work"),
        ("按24.5，纸质文件递交几份？", document("24. 4 响应文件应在网上提交。", "24.  5 纸质文件应递交三份。"), "三份"),
        (
            "须知7.2的保证金是多少？",
            document("# 供应商须知", "本须知适用于本项目。", "# 三、响应", "7.2 保证金为8000元。"),
            "8000元",
        ),
    ],
)
def test_a_clause_is_found_however_its_number_is_printed_or_filed(desk, question, text, words):
    answer = desk.ask(question, text)
    assert [place.status for place in answer.constraints.places] == ["found"] and words in quotes(answer)[0]


def test_quoted_words_of_the_document_do_not_ask_for_a_comparison(desk):
    assert desk.ask("前附表写“同公告一致”，截止时间是哪天？", NOTICE).constraints.intent == "look_up"


def test_a_lots_number_starts_no_range(desk):
    answer = desk.ask("最高限价是多少钱？", document("最高限价：包1-860000.00元"))
    assert (answer.value.kind, answer.value.normal) == ("money", 860000)
