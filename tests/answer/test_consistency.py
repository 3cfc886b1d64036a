import pytest

from tests.asking import CONTRACT, TENDER, document, quotes, table

FILLER_ZH = "监理单位应在收到通知后5个工作日内复核付款申请材料。"
FILLER_EN = "The auditor shall file the payment report within 5 business days after written notice."


def chinese(sentences, *rows, extra=()):
    numbered = [f"{number}. {text}" for number, text in enumerate([FILLER_ZH, *sentences], 1)]
    return document(
        "# 第二章 合同条款",
        "## 第一节 总则",
        *extra,
        "本章适用于全部货物。",
        "## 第四节 约定",
        *numbered,
        "# 附件3 一览表",
        table(*rows),
    )


def english(sentences, *rows, extra=()):
    numbered = [f"4.2.{number} {text}" for number, text in enumerate([FILLER_EN, *sentences], 1)]
    return document(
        "# Article 4 Terms",
        "## 4.1 Scope",
        *extra,
        "All goods are covered.",
        "## 4.2 Details",
        *numbered,
        "# Annex B Summary",
        table(*rows),
    )


# A writer, a question, a clause, a table with {} in one cell, a value for it that agrees, and one that does not.
CASES = [
    (
        chinese,
        "第二章第四节的付款比例与附件三一致吗？",
        ["合同签订后，买方支付合同价的20%作为首付款。", "设备验收合格后，买方支付合同价的80%作为尾款。"],
        ["款项|比例", "首付款|20%", "尾款|{}"],
        "百分之八十",
        "70%",
    ),
    (
        chinese,
        "第二章第四节和附件三的响应时间有没有出入",
        ["一级故障应在2小时内排除。", "二级故障应在8小时内排除。"],
        ["等级|时限", "二级故障|{}", "一级故障|2小时"],
        "八小时",
        "2小时",
    ),
    (
        chinese,
        "附件3跟第2章第4节对得上吗",
        ["公众责任险的保额不低于人民币伍佰万元整。", "雇主责任险的保额不低于100万元。"],
        ["险种|保额（万元）", "公众责任险|{}", "雇主责任险|100"],
        "500",
        "50",
    ),
    (
        chinese,
        "第二章第四節的培訓人數是否與附件三相符？",
        ["管理员培训安排12人参加，操作员培训安排40人参加。"],
        ["序号|课程|人数|备注", "1|管理员培训|12人|集中授课", "2|操作员培训|{}|现场"],
        "40人",
        "12人",
    ),
    (
        chinese,
        "第二章第四节的里程碑日期和附件三是否一致？",
        ["初步设计应于2026年5月1日前完成。", "竣工图应于2026年11月30日前提交。"],
        ["里程碑|日期", "初步设计|2026-05-01", "竣工图|{}"],
        "2026/11/30",
        "2026/11/03",
    ),
    (
        chinese,
        "第二章第四节与附件三的保修期一样吗",
        ["卖方对水泵提供两年免费保修，对控制柜提供五年免费保修。"],
        ["设备|质保期（月）", "水泵|24", "控制柜|{}"],
        "60",
        "24",
    ),
    (
        chinese,
        "第二章第四节和附件三有没有矛盾",
        ["第一期款在开工后支付，比例为30%。", "第二期款在封顶后支付，比例为70%。"],
        ["期次|支付条件|比例", "第1期|开工|30%", "第2期|封顶|{}"],
        "70%",
        "30%",
    ),
    (
        english,
        "Does clause 4.2 agree with Annex B on service credits?",
        [
            "For a Missed Backup, Customer is credited two percent of the monthly fee.",
            "For a Late Report, Customer is credited 0.5% of the monthly fee.",
        ],
        ["Event|Credit", "Missed Backup|2%", "Late Report|{}"],
        "0.50%",
        "5%",
    ),
    (
        english,
        "are the notice periods in annex b and sec 4.2 consistant",
        ["Tenant must give sixty (60) days' notice of Relocation and 10 business days' notice of Repairs."],
        ["Event|Notice", "Relocation|60 days", "Repairs|{}"],
        "ten working days",
        "10 days",
    ),
    (
        english,
        "Is there any discrepancy between Section 4.2 and Annex B?",
        ["Buyer pays $40,000 on Design Approval.", "Buyer pays $1.2 million on Final Handover."],
        ["No.|Stage|Amount (USD)", "1|Design Approval|40,000", "2|Final Handover|{}"],
        "1,200,000",
        "120,000",
    ),
    (
        english,
        "Do the insurance limits in Section 4.2 match Annex B?",
        [
            "Contractor shall carry public liability cover of USD 5,000,000.",
            "Contractor shall carry professional indemnity cover of USD 2,000,000.",
        ],
        ["Policy|Limit", "Public Liability|USD 5,000,000", "Professional Indemnity|{}"],
        "two million US dollars",
        "USD 5,000,000",
    ),
    (
        english,
        "Do the completion dates in Section 4.2 line up with Annex B?",
        ["Phase 1 must be finished by 1 June 2027.", "Phase 2 must be finished by 1 December 2027."],
        ["Phase|Date", "Phase 1|June 1, 2027", "Phase 2|{}"],
        "December 1, 2027",
        "June 1, 2027",
    ),
]


@pytest.mark.parametrize(("writer", "question", "clause", "rows", "same", "other"), CASES)
def test_a_clause_against_its_table(desk, writer, question, clause, rows, same, other):
    agreeing, differing = (writer(clause, *(row.format(value) for row in rows)) for value in (same, other))
    assert desk.ask(question, agreeing).verdict == "consistent"
    assert desk.check(agreeing).findings == ()
    answer = desk.ask(question, differing)
    assert answer.verdict == "conflict"
    assert {citation.side for citation in answer.citations} == {1, 2}
    assert any(other in quote and "\t" in quote for quote in quotes(answer))
    assert "conflict" in [finding.kind for finding in desk.check(differing).findings]


@pytest.mark.parametrize(
    ("question", "file", "cited"),
    [
        ("第三章第二节提到的付款节点是否与附件五的表格一致？", TENDER, ["40%", "35%", "25%", "30%"]),
        ("嗯那个第3张第2节跟附见5对的上不", TENDER, ["40%", "35%", "25%", "30%"]),
        ("Do the payment milestones in Section 3.2 match Schedule 1?", CONTRACT, ["50%", "45%", "20%", "25%"]),
    ],
)
def test_the_examples_conflict(desk, question, file, cited):
    answer = desk.ask(question, file)
    assert answer.verdict == "conflict"
    assert [c.cited_text[a - c.start : b - c.start] for c in answer.citations for a, b in c.value_spans] == cited


def test_the_same_numbers_for_other_items_are_a_conflict(desk):
    text = chinese(["预付款为合同价的30%。", "验收款为合同价的70%。"], "款项|比例", "预付款|70%", "验收款|30%")
    assert desk.ask("第二章第四节与附件三一致吗", text).verdict == "conflict"


@pytest.mark.parametrize(
    ("clause", "rows"),
    [
        (["预付款为合同价的30%。"], ["预付款|30%", "验收款|70%"]),
        (["预付款为合同价的30%。", "验收款为合同价的70%。"], ["预付款|30%"]),
        (["交货期为30天。"], ["交货期|1个月"]),
        (["备件储备不少于20台。"], ["备件储备|不超过20台"]),
        (["逾期交货每日按0.5%支付违约金。"], ["逾期交货|每周0.5%"]),
        (["质保期自验收合格之日起24个月。"], ["质保期|交货后24个月"]),
        (["双方另行协商。"], ["预付款|30%"]),
    ],
)
def test_doubt_gives_no_verdict_and_both_places(desk, clause, rows):
    answer = desk.ask("第二章第四节与附件三一致吗", chinese(clause, "项目|内容", *rows))
    assert (answer.verdict, answer.status) == (None, "needs_review")
    assert {citation.side for citation in answer.citations} == {1, 2}


def test_agreement_on_another_subject_is_not_consistency(desk):
    text = chinese(["预付款为合同价的30%。"], "项目|内容", "预付款|30%")
    assert desk.ask("第二章第四节的质保期与附件三一致吗", text).verdict is None


def test_a_clause_that_gives_way_is_overridden(desk):
    answer = desk.ask("前附表和须知正文2.3条的履约保证金一致吗？", TENDER)
    assert answer.verdict == "overridden"
    assert "以 5% 为准" in answer.answer


def test_a_precedence_clause_is_cited(desk):
    rule = "If this Agreement and a Schedule are inconsistent, Annex B shall prevail."
    text = english(["The Retention shall be 5%."], "Item|Share", "Retention|3%", extra=[rule])
    answer = desk.ask("Does Section 4.2 match Annex B?", text)
    assert answer.verdict == "overridden"
    assert rule in quotes(answer)


def test_a_precedence_clause_about_other_things_overrides_nothing(desk):
    text = chinese(["质保金为5%。"], "项目|比例", "质保金|3%", extra=["正本与副本不一致的，以正本为准。"])
    assert desk.ask("第二章第四节与附件三一致吗", text).verdict == "conflict"


def test_arbitration_against_a_court(desk):
    text = document(
        "# 第一章 须知",
        "发生争议的，提交示例仲裁委员会仲裁。",
        "# 第二章 合同",
        "因本合同发生的争议，向甲方所在地人民法院起诉。",
    )
    assert desk.ask("第一章和第二章的争议解决方式一致吗", text).verdict == "conflict"
    assert [finding.kind for finding in desk.check(text).findings] == ["conflict"]


def test_an_attachment_in_a_file_of_its_own(desk):
    main = desk.add(document("# 第一章 付款", "预付款为合同价的30%。"), "合同.md")
    annex = desk.add(document("# 付款计划", table("款项|比例", "预付款|20%")), "附件2-付款计划.md")
    answer = desk.ask("第一章与附件二一致吗", main, annex)
    assert answer.verdict == "conflict"
    assert [citation.document for citation in answer.citations] == ["合同.md", "附件2-付款计划.md"]


@pytest.mark.parametrize(
    ("writer", "clause", "row"),
    [
        (chinese, "到货款为70%，于设备到货后支付。", "到货款|70%，终验合格后"),
        (chinese, "运输费5000元由甲方承担。", "运输费|5000元，由乙方承担"),
        (chinese, "违约金为合同总价的10%。", "违约金|未付款项的10%"),
        (chinese, "履约保证金为5万元，不予退还。", "履约保证金|5万元，全额退还"),
        (chinese, "交货地点为示例市东区。", "交货地点|示例市西郊仓库"),
        (chinese, "争议提交甲城仲裁委员会。", "争议|提交乙城仲裁委员会"),
        (chinese, "到货后支付至合同价的80%。", "到货款|60%"),
        (chinese, "发货应在收到订单后7日内完成。", "发货|付清货款后7日内"),
        (chinese, "二期款为50%，初验后支付。", "二期款|50%，终验后"),
        (chinese, "违约金每日0.05%，不超过合同价的5%。", "违约金|每日万分之五"),
        (english, "The annual fee is £40,000, payable in advance.", "Annual fee|£40,000, payable in arrears"),
        (english, "The support fee is $3,000 per quarter.", "Support fee|$3,000 per month"),
        (english, "The support fee is $1,000 per month.", "Support fee|$12,000 per year"),
        (english, "The seat fee is $100 per user.", "Seat fee|$100 per site"),
        (english, "The interest is 4% above the base rate.", "Interest|4%"),
        (chinese, "单价为50元/吨。", "单价|50元/公斤"),
        (chinese, "履约保证金为合同金额的5%。", "履约保证金|预算金额的5%"),
        (chinese, "付款期限为验收后30日内。", "付款期限|收到发票后30日内"),
        (english, "The credit period is 30 days from the invoice date.", "Credit period|30 days from receipt"),
        (english, "The interest is 2% above SOFR.", "Interest|2% above the central bank's base rate"),
        (english, "The set-up fee is $9,000.", "Set-up fee|$9,000 plus VAT"),
        (chinese, "服务费为8万元，按八五折结算。", "服务费|8万元，按九折结算"),
        (chinese, "项目经理经验为5年，须具备一级资格。", "项目经理经验|5年，二级资格"),
        (english, "The delay charge is twice $500.", "Delay charge|$500"),
        (english, "The start date is 3 April 2026.", "Start date|03/04/2026"),
    ],
)
def test_a_value_with_another_condition_gets_no_verdict_even_beside_one_that_agrees(desk, writer, clause, row):
    agreeing = (
        ("质保期为两年。", "质保期|24个月") if writer is chinese else ("The term is two years.", "Term|24 months")
    )
    question = "第二章第四节与附件三一致吗" if writer is chinese else "Does Section 4.2 match Annex B?"
    answer = desk.ask(question, writer([clause, agreeing[0]], "Item|Value", row, agreeing[1]))
    assert (answer.verdict, answer.status) == (None, "needs_review")


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("The following order of precedence applies: (a) the Annexes; (b) the clauses.", "overridden"),
        ("Annex B shall not prevail over Section 4.2.", "conflict"),
    ],
)
def test_other_precedence_clauses(desk, rule, verdict):
    text = english(["The Retention shall be 5%."], "Item|Share", "Retention|3%", extra=[rule])
    assert desk.ask("Does Section 4.2 match Annex B?", text).verdict == verdict


@pytest.mark.parametrize(
    "question",
    [
        "三章二节和附件五对不对",
        "附件五和正文一致吗",
        "付款计划表和第三章第二节有没有不一样的地方",
        "is chapter 3 ok vs sched 5",
    ],
)
def test_other_ways_to_ask(desk, question):
    assert desk.ask(question, TENDER).verdict == "conflict"


def test_whole_documents_are_not_called_consistent_on_a_sample(desk):
    first, second = (desk.add(document(f"The fee is $5. Notices go to {to}."), f"{to}.md") for to in ("Leeds", "York"))
    assert desk.ask("Is the fee the same in both contracts?", first, second).verdict == "consistent"
    assert desk.ask("Are the two contracts consistent?", first, second).verdict is None


def test_a_look_up_shows_a_value_that_contradicts_its_answer(desk):
    answer = desk.ask("到货款的比例是多少", TENDER)
    assert answer.status == "needs_review"
    assert all(share in answer.answer for share in ("40%", "35%"))


@pytest.mark.parametrize(("subject", "verdict"), [("的质量标准", None), ("", None), ("的工期", "consistent")])
def test_a_number_that_agrees_does_not_vouch_for_an_item_in_words(desk, subject, verdict):
    text = document("# 第一章 总则", "工期为90天，质量标准为合格。", "# 附件1 承诺", "工期为90天，质量标准为优良。")
    assert desk.ask(f"第一章与附件一{subject}是否一致？", text).verdict == verdict


def test_the_same_origin_in_other_words_is_consistent(desk):
    text = chinese(["交货期为收到预付款之日起30日内。"], "项目|约定", "交货期|乙方收到预付款后30日")
    assert desk.ask("第二章第四节与附件三一致吗", text).verdict == "consistent"


def test_a_look_up_shows_that_two_versions_differ(desk):
    clause = "The Customer shall pay each invoice within {} days of receiving it."
    versions = [desk.add(document(clause.format(days)), f"v{days}.md") for days in (30, 45)]
    answer = desk.ask("What is the payment period?", *versions)
    assert len(answer.parts) == 2 and "30 days" in answer.answer and "45 days" in answer.answer


@pytest.mark.parametrize("amount", ["$5,000", "$5,000,000"])
def test_a_table_in_thousands_gets_no_verdict(desk, amount):
    text = english([f"The Licence Fee shall be {amount}."], "Item|Amount (in thousands)", "Licence Fee|$5,000")
    assert desk.ask("Does Section 4.2 match Annex B?", text).status == "needs_review"
