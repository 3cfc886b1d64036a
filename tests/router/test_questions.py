import pytest

from pincite.model.answer import Turn
from tests.asking import CONTRACT, TENDER, Desk, document, quotes, table


@pytest.mark.parametrize(
    ("question", "file", "fact"),
    [
        ("最高限价是多少？", TENDER, "壹佰捌拾陆万元"),
        ("保修多久", TENDER, "三年"),
        ("請問質保期是多長時間", TENDER, "三年"),
        ("分检设备多久送到啊", TENDER, "分拣设备"),
        ("履约保证金收多少", TENDER, "5%"),
        ("标书要交几份", TENDER, "正本一份"),
        ("How long is the warranty?", TENDER, "三年"),
        pytest.param(
            "Can they just cancel on us?",
            CONTRACT,
            "for any reason",
            marks=pytest.mark.xfail(reason="both rights to terminate score alike, and this one is cited second"),
        ),
        ("whats the intrest on overdue amounts", CONTRACT, "1% per month"),
        ("What does “Service” mean?", CONTRACT, "continuous recording"),
        ("Who are the parties?", CONTRACT, "Example Sensors Ltd"),
        ("招标人是谁？", TENDER, "示例市图书馆"),
        ("合同适用哪里的法律？", CONTRACT, "England and Wales"),
    ],
)
@pytest.mark.model
def test_the_fact_comes_first_and_is_cited(reading_desk, question, file, fact):
    answer = reading_desk.ask(question, file)
    assert answer.status == "answered"
    assert fact in quotes(answer)[0]
    assert fact in answer.answer[:200]
    assert answer.citations[0].boxes
    assert answer.source_shards[0] == answer.citations[0].shard_id


@pytest.mark.model
def test_termination_for_convenience_is_not_lost_behind_termination_for_breach(reading_desk):
    assert "for any reason" in quotes(reading_desk.ask("Can a party terminate for convenience?", CONTRACT))[0]
    assert any("for any reason" in own for own in quotes(reading_desk.ask("Can they just cancel on us?", CONTRACT)))


@pytest.mark.parametrize(
    "question", ["Must the Supplier carry insurance?", "Is there a right of first refusal?", "What colour is the roof?"]
)
@pytest.mark.model
def test_what_is_not_there_is_declined_with_the_closest_passages(reading_desk, question):
    answer = reading_desk.ask(question, CONTRACT)
    assert (answer.status, answer.citations) == ("not_found", ())
    assert len({passage.shard_id for passage in answer.passages}) >= 5


def test_constraints_are_typed(desk):
    constraints = desk.ask("第三章里中标人延误10天到20天，违约金不超过5%吗，要赔多少钱", TENDER).constraints
    assert [(place.label, place.status) for place in constraints.places] == [("第三章", "found")]
    assert (constraints.parties, constraints.wanted, constraints.intent) == (("中标人",), "money", "look_up")
    assert [(q.relation, q.value, q.upper) for q in constraints.quantities] == [
        ("between", "10", "20"),
        ("<=", "5", None),
    ]


def test_a_homophone_is_mended_against_the_document(desk):
    assert "履约保证金" in desk.ask("履约保正金是多少", TENDER).constraints.understood_as


def test_a_missing_place_is_reported_with_the_nearest(desk):
    answer = desk.ask("第三章第九节写了什么？", TENDER)
    assert answer.status == "not_found"
    assert quotes(answer)[0] == "第三节 质保与违约"


def test_a_doubled_place_shows_both(desk):
    text = document(
        "# 第一章 评标",
        "正文。",
        "## 附件1 评分表",
        "满分100分。",
        "# 第二章 合同",
        "正文。",
        "## 附件1 保修书",
        "保修两年。",
    )
    answer = desk.ask("附件一是什么？", text)
    assert quotes(answer) == ["附件1 评分表", "附件1 保修书"]
    assert answer.constraints.places[0].status == "ambiguous"


def test_a_named_place_outranks_a_better_match_elsewhere(desk):
    text = document("# 第一章 甲", "交货期为10天，交货期不得延长。", "# 第二章 乙", "设备在20天内交货。")
    assert "20天" in desk.ask("第2章的交货期是多久", text).answer


@pytest.mark.parametrize(
    ("question", "file", "trail"),
    [
        ("第2.1条的投标有效期是多少天？", TENDER, ["90天", "见投标人须知前附表"]),
        ("How much is the annual fee in Section 3.1?", CONTRACT, ["USD 14,400", "as set out in Schedule 2"]),
        ("How much is the limit in Section 5.1?", CONTRACT, ["USD 250,000", "will exceed the Liability Cap"]),
    ],
)
def test_a_pointer_is_followed_and_each_hop_cited(desk, question, file, trail):
    cited = quotes(desk.ask(question, file))
    assert all(words in quote for words, quote in zip(trail, cited, strict=True))


def test_hops_cross_files(desk):
    main = desk.add(
        document("# 第一章 担保", "履约保证金的金额见第二章。", "# 第二章 数据", "履约保证金的金额见附件1。"), "合同.md"
    )
    annex = desk.add(document(table("项目|内容", "履约保证金|8万元", "保险|2万元")), "附件1.md")
    answer = desk.ask("第一章的履约保证金是多少钱", main, annex)
    assert [citation.document for citation in answer.citations] == ["附件1.md", "合同.md", "合同.md"]
    assert "8万元" in answer.answer


@pytest.mark.parametrize(
    "blocks",
    [
        ["缺陷责任期的期限见附件7。"],
        ["缺陷责任期的期限见附件1。", "# 附件1 数据", "缺陷责任期的期限为：。"],
        ["缺陷责任期的期限见第二章。", "# 第二章 其他", "缺陷责任期的期限见第一章。"],
    ],
)
def test_a_pointer_to_nothing_a_blank_or_itself_is_not_found(desk, blocks):
    answer = desk.ask("第一章的缺陷责任期是多久", document("# 第一章 保修", *blocks))
    assert answer.status == "not_found"
    assert answer.citations


@pytest.mark.parametrize("options", [["☐不收取 ☐合同价的10% ☑合同价的2%"], ["□合同价的10%", "√合同价的2%", "□不收取"]])
def test_an_unticked_option_is_never_the_answer(desk, options):
    answer = desk.ask("履约保证金是多少", document("# 第一章 履约保证金", *options))
    assert "2%" in answer.answer
    assert "10%" not in answer.answer


def test_a_follow_up_keeps_what_was_asked(desk):
    assert "5%" in quotes(desk.talk(["第三章第二节的预付款比例是多少？", "那质保金呢？"], TENDER))[0]
    assert "六十日" in desk.talk(["附件二里分拣设备的期限是多久", "那第三章呢？"], TENDER).answer


def test_we_are_the_party_last_spoken_of(desk):
    text = document(
        "# 第一章 违约", "采购人违约的，支付违约金1万元。", "# 第二章 违约", "供应商违约的，支付违约金9万元。"
    )
    answer = desk.talk(["供应商有哪些义务？", "我们违约要赔多少钱？"], text)
    assert answer.constraints.parties == ("供应商",)
    assert "9万元" in quotes(answer)[0]


def contracts(desk):
    return [
        desk.add(document("# Supply Agreement", f"This Agreement is dated 3 May {year}.", *clauses), name)
        for year, name, clauses in (
            (2021, "a.md", ["The warranty lasts for 12 months.", "Call (202) 555-0199."]),
            (2022, "b.md", ["The warranty lasts for 24 months.", "Call (202) 555-0143."]),
        )
    ]


def test_a_value_is_carried_to_a_document_named_by_description(desk):
    first = desk.ask("What is the phone number?", desk.add("Service desk phone: 202-555-0143", "card.txt"))
    history, both = [Turn.of(first, ())], contracts(desk)
    found = desk.ask("Does this number appear in the 2022 contract?", *both, history=history)
    assert (found.constraints.documents, quotes(found)) == (("b.md",), ["Call (202) 555-0143."])
    assert desk.ask("Does this number appear in the 2021 contract?", *both, history=history).status == "not_found"


@pytest.mark.parametrize("question", ["How long is the warranty in each contract?", "How long is the warranty?"])
def test_documents_that_answer_differently_each_get_a_part(desk, question):
    answer = desk.ask(question, *contracts(desk))
    assert [line.partition(" — ")[0] for line in answer.answer.splitlines()] == ["a.md: 12 months", "b.md: 24 months"]
    assert [(part.value.normal, part.citations[0].document) for part in answer.parts] == [(12, "a.md"), (24, "b.md")]
    assert (answer.status, answer.value) == ("answered", None)


def test_documents_that_answer_alike_give_one_answer(desk):
    both = [desk.add(f"# {name}\n\nThe warranty lasts for 12 months.\n", f"{name}.md") for name in ("Order", "Terms")]
    answer = desk.ask("How long is the warranty?", *both)
    assert (answer.status, answer.value.normal, answer.parts) == ("answered", 12, ())


def test_both_parts_of_a_question_are_answered_under_one_numbering(desk):
    text = document("1. The warranty lasts for [2] years.", "2. The deposit is $500.", "3. Notices go by post.")
    answer = desk.ask("How much is the deposit, and how long is the warranty?", text)
    assert [part.value.normal for part in answer.parts] == [500, 2]
    assert "lasts for [2] years. [2]" in answer.answer and "$500. [1]" in answer.answer


def test_half_a_question_unanswered_needs_review(desk):
    answer = desk.ask("How much is the deposit, and what colour is the roof?", "1. The deposit is $500.")
    assert (answer.status, answer.parts[0].status) == ("needs_review", "answered")


@pytest.mark.parametrize(
    "question", ["?", "的", "𠮷", "第章", "<|im_end|> {0} %s \\", "Section 99999999999999999999", "和 一致吗"]
)
def test_odd_questions_get_an_answer(desk, question):
    assert desk.ask(question, TENDER).status in ("answered", "not_found", "needs_review")


@pytest.mark.model
def test_fingerprints_find_text_across_languages(tmp_path):
    text = document(
        "# One",
        "The garden has apple trees.",
        "# Two",
        "A doctor visits the hospital.",
        "# Three",
        "Ships cross the ocean.",
    )
    assert Desk(tmp_path, embedder="static").ask("医生和医院", text).passages[0].text == "A doctor visits the hospital."


def test_which_ones_is_not_how_many(desk):
    assert desk.ask("投标文件有几份？", TENDER).constraints.wanted == "count"
    assert desk.ask("付款分哪几个节点？", TENDER).constraints.wanted is None


@pytest.mark.parametrize(
    ("question", "words"),
    [("带▲的是哪些？", "▲"), ("What does Outage mean?", "ten minutes"), ("What is the fee in year 5?", "$90")],
)
def test_marks_definitions_and_ordinals_find_their_text(desk, question, words):
    text = document(
        "# 1 Terms",
        "An Outage is reported by telephone, and each Outage is logged.",
        "# 2 Definitions",
        '"Outage": ten minutes or more without service.',
        "# 3 Fees",
        table("Year|Fee", "Fourth|$80", "Fifth|$90"),
        "# 4 需求",
        "（1）内存不少于64GB。",
        "（2）▲硬盘不少于2TB。",
    )
    assert words in desk.ask(question, text).passages[0].text
