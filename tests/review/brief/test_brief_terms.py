from dataclasses import replace

import pytest

from pincite.model.answer import Value
from pincite.model.progress import ignore_progress
from pincite.review.brief.assembly import brief_of
from tests.amended import TENDER, notice
from tests.asking import document, table
from tests.review.brief.briefing import briefed, codes, keyed, labels, of_kind, tender, values

SHEET = table(
    "条款号|名称|内容",
    "1|投标有效期|自投标截止之日起（90）天",
    "2|投标保证金|□要求，金额2万元 ☑不要求",
    "3|是否接受联合体|□是 ☑否",
    "4|履约保证金|见合同条款",
    "5|付款方式|验收后30日内付清。",
)


def test_terms_are_values_or_not_stated_and_dates_are_computed(desk):
    brief = briefed(
        desk,
        tender(
            "## 第一章 招标公告",
            "采购人：青川水务局",
            table("包号|名称|最高限价（万元）", "1|水泵|82.5"),
            "获取招标文件时间：2026年3月2日至3月9日。",
            "投标截止时间：2026年3月20日9:30。",
            "投标人要求澄清的，应在投标截止时间10日前提出。",
            "## 第二章 投标人须知",
            SHEET,
        ),
    )
    assert values(brief) == {
        "reference": "HX-2026-017",
        "buyer": "青川水务局",
        "ceiling_price": 825000,
        "bid_security": "no",
        "bid_validity": 90,
        "payment": "验收后30日内付清",
        "consortium": "no",
        "documents_until": "2026-03-09",
        "questions_due": "2026-03-10",
        "deadline": "2026-03-20T09:30",
        "valid_until": "2026-06-18",
    }
    assert keyed(brief, "ceiling_price").value.text == "82.5万元" and keyed(brief, "law").status == "not_found"
    assert keyed(brief, "valid_until").calculation.expression == "2026年3月20日9:30 + 90天"


def test_a_doubt_passes_to_what_is_computed_from_it(desk):
    dates = ("开标时间：2026年3月20日。", "投标截止时间：3月20日。")
    brief = briefed(desk, tender(*dates, "投标有效期：90天。", "## 第二章 投标人须知", "投标有效期：120天。"))
    assert [keyed(brief, key).status for key in ("bid_validity", "deadline", "valid_until")] == ["needs_review"] * 3
    assert [own.cited_text for own in keyed(brief, "bid_validity").citations] == [
        "投标有效期：90天。",
        "投标有效期：120天。",
    ]


@pytest.mark.parametrize(
    ("quote", "kind", "status", "has_value"),
    [
        ("履约保证金", "money", "answered", True),
        ("履约保证金", "duration", "needs_review", False),
        ("运费", "money", "needs_review", True),
    ],
)
def test_an_answer_is_trusted_only_if_it_fits_the_term(desk, quote, kind, status, has_value):
    [opened] = desk.questions.shards.open([ref := desk.add(tender("中标人须交履约保证金。", "运费另计。"))])
    start, asked = opened.parse.text.index(quote), []

    def ask(question):
        asked.append(question)
        value, cited = Value(kind=kind, text="5", normal=5), (opened.cite(start, start + len(quote)),)
        return replace(desk.questions.ask(question, [ref]), status="answered", value=value, citations=cited)

    item = keyed(brief_of([opened], ask, ignore_progress), "performance_security")
    assert (item.status, item.value is not None, asked) == (status, has_value, ["履约保证金是多少？"])


def test_an_answer_that_is_another_terms_value_is_refused(desk):
    [opened] = desk.questions.shards.open([ref := desk.add(tender("投标有效期：90天。"))])
    start = opened.parse.text.index("投标有效期")

    def ask(question):
        value, cited = Value(kind="duration", text="90天", normal=90), (opened.cite(start, start + 10),)
        return replace(desk.questions.ask(question, [ref]), status="answered", value=value, citations=cited)

    assert keyed(brief_of([opened], ask, ignore_progress), "period").status == "not_found"


def test_a_general_term_gives_way_to_the_data_sheet_that_it_names(desk):
    general = ("## 第一章 总则", "除投标人须知前附表另有规定外，履约保证金为合同金额的8%。")
    sheet = ("## 第二章 投标人须知前附表", table("条款号|名称|内容", "1|履约保证金|合同金额的3%"))
    assert values(briefed(desk, tender(*general, *sheet)))["performance_security"] == 3


def test_a_paragraph_in_which_the_buyer_pays_is_offered_whole_for_review(desk):
    clause = "签约后10日内甲方向乙方支付30%。其余款项在验收后结清。"
    item = keyed(briefed(desk, tender("乙方延误的，应在5日内向甲方支付违约金。", clause)), "payment")
    assert (item.status, item.citations[0].cited_text) == ("needs_review", clause)


def test_a_choice_that_is_left_open_is_no_value(desk):
    sheet = table("条款号|名称|内容", "1|分包|□不允许 □允许", "2|评标方法|综合评分法或最低评标价法")
    brief = briefed(desk, tender("本次招标（接受或不接受）联合体投标。", sheet))
    assert not values(brief).keys() & {"consortium", "subcontracting", "method"}


def test_the_latest_amendment_counts_and_its_words_are_cited_first(desk):
    first = notice("一、投标截止时间由“2026年3月20日9:30”更正为“2026年3月27日9:30”。")
    second = notice("一、投标截止时间由“2026年3月27日9:30”更正为“2026年4月3日9:30”。", "2026年3月12日")
    brief = briefed(desk, second, TENDER + "\n投标有效期：90天。\n", first)
    cited = [(own.document, own.superseded) for own in keyed(brief, "deadline").citations]
    assert cited == [("file1.md", False), ("file2.md", True)]
    assert (values(brief)["deadline"], values(brief)["valid_until"]) == ("2026-04-03T09:30", "2026-07-02")


def test_items_are_changed_deleted_and_added(desk):
    base = tender(
        "▲条款为实质性条款。",
        "## 第二章 采购需求",
        "2.1 ▲电机功率不小于7.5千瓦，质保期24个月。",
        "2.2 ▲提供样品一套。",
        "2.3 外壳为蓝色。",
    )
    changes = (
        "一、第二章2.1条中“质保期24个月”更正为“质保期36个月”。",
        "二、删除第二章2.2条。",
        "三、第二章新增以下内容：“▲须提供原厂授权书。”",
        "四、第二章2.3条“外壳为蓝色”更正为“外壳为灰色”。",
    )
    brief = briefed(desk, base, notice("\n\n".join(changes)))
    assert labels(brief, "mandatory") == ["2.1 ▲电机功率不小于7.5千瓦，质保期36个月。", "▲须提供原厂授权书。"]
    assert {"item_deleted", "other_change"} <= set(codes(brief))


def test_two_tenders_are_not_mixed_in_silence(desk):
    other = document("# 电梯采购项目招标文件", "项目编号：DT-2025-301", "请投标人仔细阅读。")
    assert "several_documents" in codes(briefed(desk, TENDER, other))


def test_an_english_contract(desk):
    brief = briefed(
        desk,
        document(
            "# Hosting Agreement",
            "This Hosting Agreement is dated January 5, 2024, between "
            'Alder Systems Inc. ("Alder") and Birch Retail LLC ("Customer").',
            "1.1 This Agreement begins on March 1, 2024. The initial term is two years.",
            "1.2 It renews automatically for periods of 12 months, "
            "unless a party gives notice at least 60 days before the end of the term.",
            "2.1 Alder shall provide the service. Alder shall have the right to suspend it.",
            "2.2 Alder agrees to do the following:",
            "(a) keep daily backups;",
            "(b) report each outage.",
            "3.1 The Customer shall pay the set-up fee by April 15, 2024. The fee shall be final.",
            "4.1 This Agreement is governed by the laws of the State of Ohio, without regard to conflicts.",
        ),
    )
    wanted = {"start": "2024-03-01", "end": "2026-02-28", "renews": "2026-03-01", "last_notice": "2025-12-30"}
    assert (wanted | {"law": "laws of the State of Ohio", None: "2024-04-15"}).items() <= values(brief).items()
    assert [(item.group, item.label) for item in of_kind(brief, "obligation")] == [
        ("Alder", "2.1 Alder shall provide the service."),
        ("Alder", "(a) keep daily backups;"),
        ("Alder", "(b) report each outage."),
        ("Customer", "3.1 The Customer shall pay the set-up fee by April 15, 2024."),
    ]


def test_the_law_is_the_first_that_is_named(desk):
    clause = "This Agreement is governed by Washington law, except that the laws of the United States govern patents."
    assert values(briefed(desk, document("# Agreement", clause)))["law"] == "Washington law"


def test_a_chinese_contract_that_recites_its_tender(desk):
    brief = briefed(
        desk,
        document(
            "# 保洁服务合同",
            "甲方：青川物业有限公司",
            "乙方：白鹭保洁有限公司",
            "根据招标文件和乙方的投标文件，订立本合同。",
            "第一条 服务期限自2026年1月1日起至2026年12月31日止。任何一方不续签的，应于期满前30日书面通知对方。",
            "第二条 合同总价为人民币36万元。甲方应按月付款。甲方有权检查。",
            "### 第三条 乙方的义务",
            "1. 每日清扫两次。",
        ),
    )
    wanted = {"parties": "青川物业有限公司; 白鹭保洁有限公司", "price": 360000, "last_notice": "2026-12-01"}
    assert wanted.items() <= values(brief).items()
    found = [(item.group, item.label) for item in of_kind(brief, "obligation")]
    assert ("甲方", "甲方应按月付款。") in found and ("乙方", "1. 每日清扫两次。") in found
    assert not any("有权" in label for _, label in found)


def test_terms_of_payment_are_all_the_clauses_under_their_heading(desk):
    brief = briefed(desk, tender("### 第二节 价款支付", "3.4 预付款为30%。", "3.5 验收款为70%。", "### 第三节 质保"))
    assert values(brief)["payment"] == "3.4 预付款为30%。 3.5 验收款为70%"


def test_a_schedule_with_a_period_for_each_of_its_goods_gives_them_all(desk):
    schedule = table("序号|交付内容|合同生效后的交货期限（从起算日）", "1|水泵|45日", "2|阀门|60日")
    item = keyed(briefed(desk, tender("## 附件二 交货进度表", schedule)), "period")
    assert item.status == "needs_review" and "45日、60日" in item.notes[0].message


def test_a_row_of_which_a_deletion_leaves_only_stray_words_is_deleted(desk):
    review = table(
        "序号|因素|标准|级别",
        "1|许可证|是否具有有效的《劳务派遣经营许可证》；|项目级",
        "2|报价|是否在限价以内；|项目级",
    )
    brief = briefed(desk, tender("## 符合性审查", review), notice("一、删除“具有有效的《劳务派遣经营许可证》”。"))
    assert labels(brief, "rejection") == ["报价 | 是否在限价以内； | 项目级"] and "item_deleted" in codes(brief)
