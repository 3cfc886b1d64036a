"""Which documents amend which, and what each wording of a change does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.facts.amendments.current import Amendments
from pincite.facts.amendments.wording import Text
from pincite.model.progress import ignore_progress
from tests.amended import CONTRACT, TENDER, amendment, notice
from tests.asking import Desk, document, table


def _applied(desk: Desk, *texts: str) -> Amendments:
    refs = [desk.add(text, f"file{number}.md") for number, text in enumerate(texts)]
    return Amendments(desk.questions.shards.open(refs, ignore_progress))


def _now(amendments: Amendments, lead: str, old: str) -> str | None:
    """What stands in place of `old`, where it follows `lead` in the base. None if it is deleted."""
    base = amendments.families[0].bases[0]
    start = base.parse.text.index(lead + old) + len(lead)
    found = amendments.current(base, (start, start + len(old)))
    return found[0].words and amendments.printed(found[0].words) if found else old


@pytest.mark.parametrize(
    "wording",
    [
        table("序号|条款|原内容|更正为", "1|第二章 2.2|质保期：24个月|质保期：36个月"),
        table("更正项|更正后内容|更正前内容", "质保期|36个月|24个月"),
        table("位置|第二章 2.2", "原内容|质保期：24个月", "更正为|质保期：36个月"),
        table("条款号|修改后的内容", "第二章第2.2条|质保期：36个月"),
        table("序号|问题|答复", "1|质保期24个月是否过短？|质保期调整为36个月。"),
        "1、将“质保期：24个月”修改为“质保期：36个月”。",
        "1、质保期由24个月延长至36个月。",
        "1、质保期原为24个月，现调整为36个月。",
        "1、质保期变更为36个月；其他内容不变。",
        "1、第二章第2.2条修改为：\n\n质保期：36个月。\n\n2、其他内容不变。",
        "一、第二章 采购需求\n\n原内容：质保期：24个月\n\n现更正为：质保期：36个月",
        "问1：质保期24个月是否有误？\n\n答：应为36个月。",
        "1、交货期变更为：45日内；第2.2条中的24个月更正为36个月。",
        "1、第2.1条修改为：质保期：36个月。",
        "1、质保期：36个月。",
        "1、经测算，质保期确定为36个月，业绩年限仍为24个月。",
        "1、质保期延长12个月至36个月，交货期不变。",
        "1、质保期不再是24个月，而是36个月。",
        "1、质保期在原24个月的基础上增加12个月，调整后的质保期为36个月。",
        "1、第2.2条的质保期按36个月执行。",
        "问1：质保期能否改为12个月？\n\n答：不同意。质保期调整为36个月。",
    ],
)
def test_a_chinese_change_reaches_every_statement_of_its_item(desk: Desk, wording: str) -> None:
    amendments = _applied(desk, TENDER, notice(wording))
    assert _now(amendments, "2.2 质保期：", "24个月") == "36个月"
    assert _now(amendments, "设备的质保期为", "24个月") == "36个月"
    assert _now(amendments, "业绩须在近", "24个月") == "24个月"


@pytest.mark.parametrize(
    "wording",
    [
        'Section 3.2 is amended by deleting "30 days" and inserting "45 days" in its place.',
        "In Section 3.2, “30 days” is replaced with “45 days”.",
        'Section 3.2 is amended by substituting "45 days" for "30 days".',
        'In Section 3.2, "30 days" is deleted and "45 days" is put in its place.',
        "The period in Section 3.2 shall instead be 45 days.",
        table("Item|Reference|Was|Now", "1|Section 3.2|within 30 days|within 45 days"),
        'In clause 3.2, for "30 days" substitute "45 days".',
        "The period in Section 3.2 is extended from 30 days to 45 days.",
        "Section 3.2 is deleted in its entirety and replaced with the following:\n\n"
        '"3.2 The Customer shall pay each invoice within 45 days of receipt."',
        "Section 3.2 is amended and restated as follows: The Customer shall pay each invoice within 45 days.",
        'Section 3.2 is amended by (i) replacing "each" with "every" and (ii) replacing "30 days" with "45 days".',
        "The period in Section 3.2 is extended by 15 days to 45 days.",
        "The Customer has 45 days, rather than 30 days, to pay under Section 3.2.",
        "Under Section 3.2, the Customer shall pay each invoice within 45 days.",
        'In Section 3.2, "30 days" shall be read as "45 days".',
        table("Section|Existing wording|New wording", "3.2|within 30 days|within 45 days"),
    ],
)
def test_an_english_change_stays_in_the_clause_that_it_names(desk: Desk, wording: str) -> None:
    amendments = _applied(desk, amendment(wording), CONTRACT)
    assert _now(amendments, "each invoice within ", "30 days") == "45 days"
    assert _now(amendments, "terminate on ", "30 days") == "30 days"


def test_an_answer_that_declines_changes_nothing(desk: Desk) -> None:
    asked = notice("问1：质保期能否改为12个月？\n\n答：不作调整，按招标文件执行。")
    assert _applied(desk, TENDER, asked).changes == []


@pytest.mark.parametrize(
    "later", ["质保期由36个月调整为48个月。", "质保期由24个月调整为48个月。", "质保期调整为48个月。"]
)
def test_the_latest_date_wins_in_any_order(desk: Desk, later: str) -> None:
    first, second = notice("质保期调整为36个月。", "2026年3月5日"), notice(later, "2026年3月9日")
    for texts in ((TENDER, first, second), (second, first, TENDER)):
        assert _now(_applied(desk, *texts), "2.2 质保期：", "24个月") == "48个月"


@pytest.mark.parametrize(
    "later",
    [
        "第一次更正公告第2条更正为48个月。",
        "第一次更正公告表格第2项所列期限延长至48个月。",
        "更正公告第2条作废，质保期按48个月执行。",
        "更正公告序号2的期限更正为48个月。已提交的承诺函无需修改。",
        "《更正公告》第一部分第2条不再执行，期限最终确定为48个月。",
    ],
)
def test_an_amendment_may_name_an_item_of_an_earlier_one(desk: Desk, later: str) -> None:
    first = notice("1、交货期调整为45日内。\n\n2、质保期调整为36个月。")
    amendments = _applied(desk, TENDER, first, notice(later, "2026年3月9日"))
    assert _now(amendments, "2.2 质保期：", "24个月") == "48个月"
    assert _now(amendments, "合同签订后", "60日") == "45日"


@pytest.mark.parametrize("wording", ["第二章增加2.5条：{}", "第二章增加第2.5条：{}", "第二章新增2.5条：“{}”"])
def test_an_insertion_is_its_new_words_alone(desk: Desk, wording: str) -> None:
    amendments = _applied(desk, TENDER, notice(wording.format("中标人应培训3次。")))
    (change,) = amendments.changes
    assert change.kind == "insert" and change.placed
    assert change.new and amendments.printed(change.new) == "中标人应培训3次。"


def test_a_deletion_leaves_the_other_requirements_of_its_sentence(desk: Desk) -> None:
    tender = TENDER.replace("运输费用由采购人承担。", "中标人应派2名技师安装，并提供5套备用滤芯。")
    amendments = _applied(desk, tender, notice("删去第3.2条中关于备用滤芯的要求。"))
    assert (_now(amendments, "应派", "2名"), _now(amendments, "并提供", "5套")) == ("2名", None)


def test_a_change_for_one_year_leaves_the_others(desk: Desk) -> None:
    tender = TENDER.replace("运输费用由采购人承担。", "2026年度的维保费为6万元，2027年度的维保费为8万元。")
    amendments = _applied(desk, tender, notice("2027年度维保费下调至7万元，2026年度不变。"))
    assert [_now(amendments, "维保费为", old) for old in ("6万元", "8万元")] == ["6万元", "7万元"]


def test_a_value_in_a_filled_blank_is_changed_in_the_form_that_repeats_it(desk: Desk) -> None:
    tender = TENDER.replace(
        "运输费用由采购人承担。", "投标有效期：截标后（60）天。\n\n3.3 本投标自截标日起有效期为60个日历天。"
    )
    amendments = _applied(desk, tender, notice("将“投标有效期：截标后（60）天”改为“投标有效期：截标后（75）天”。"))
    assert _now(amendments, "有效期为", "60个日历天") == "（75）天"
    assert _now(amendments, "合同签订后", "60日") == "60日"


def test_numbers_give_the_order_where_dates_do_not(desk: Desk) -> None:
    second = amendment("The period in Section 3.2 is changed to 60 days.", "Second Amendment")
    first = amendment("The period in Section 3.2 is changed to 45 days.", "Amendment No. 1")
    assert _now(_applied(desk, second, CONTRACT, first), "each invoice within ", "30 days") == "60 days"


def test_a_deletion_takes_only_the_item_that_it_names(desk: Desk) -> None:
    amendments = _applied(desk, TENDER, notice("删除第二章第2.4条第（2）项。"))
    assert _now(amendments, "（2）", "提供样品一套") is None
    assert _now(amendments, "（1）", "提供营业执照") == "提供营业执照"


@pytest.mark.parametrize(
    "wording",
    [
        'Section 4.2 is deleted in its entirety and marked "Reserved."',
        "Section 4.2 is deleted. The Customer may leave without paying anything.",
        "Section 4.2 no longer applies.",
    ],
)
def test_what_follows_a_deletion_does_not_hide_its_clause(desk: Desk, wording: str) -> None:
    amendments = _applied(desk, CONTRACT, amendment(wording))
    assert (_now(amendments, "charge of ", "$9,000"), _now(amendments, "terminate on ", "30 days")) == (None, "30 days")


def test_a_bare_value_never_replaces_a_whole_clause(desk: Desk) -> None:
    amendments = _applied(desk, CONTRACT, amendment("Section 3.2 is superseded. The rate is raised from $7 to $8."))
    assert _now(amendments, "each invoice within ", "30 days") == "30 days"


def test_a_date_that_an_amendment_sets_is_not_its_own(desk: Desk) -> None:
    first = amendment("Made on May 2, 2024.\n\n1. Deliveries start by March 3, 2025.", "Amendment No. 1")
    second = amendment("Made on June 4, 2024.\n\n1. Section 4.2 is deleted.", "Amendment No. 2")
    (family,) = _applied(desk, CONTRACT, second, first).families
    assert [own.ref.name for own in family.amendments] == ["file2.md", "file1.md"]


def test_an_item_that_is_not_there_deletes_nothing(desk: Desk) -> None:
    (change,) = _applied(desk, TENDER, notice("删除第二章第2.4条第（9）项。")).changes
    assert not change.placed


def test_an_amendment_joins_only_its_own_agreement(desk: Desk) -> None:
    other = CONTRACT.replace("Alder Systems Inc.", "Cedar Freight Inc.").replace("Birch Retail LLC", "Dune Foods LLC")
    changing = amendment("Section 3.2 is deleted.")
    (family,) = _applied(desk, other, CONTRACT, changing).families
    assert [base.ref.name for base in family.bases] == ["file1.md"]
    assert not _applied(desk, other.replace("January 5, 2024", "May 2, 2023"), changing)


def test_neither_a_bid_nor_a_file_name_makes_an_amendment(desk: Desk) -> None:
    bid = document("# 投标文件", "项目编号：HX-2026-017", "我方承诺质保期延长至36个月。")
    refs = [desk.add(TENDER), desk.add(bid, "更正公告.md")]
    assert not Amendments(desk.questions.shards.open(refs, ignore_progress))
    (family,) = _applied(desk, bid, TENDER, notice("质保期调整为30个月。")).families
    assert [base.ref.name for base in family.bases] == ["file1.md"]


_PIECES = [
    "“",
    "”",
    '"',
    "：",
    "，",
    "。",
    " ",
    "原",
    "由",
    "改为",
    "删除",
    "增加：",
    "30天",
    "replaced with",
    "from",
    "to read",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_an_instruction_stays_inside_its_words(words: str) -> None:
    text = Text(words)
    for start, end in text.statements((0, len(words))):
        found = text.instruction((start, end), (), None, 0)
        for span in filter(None, (found.new, found.old) if found else ()):
            assert start <= span[0] <= span[1] <= end


@pytest.mark.parametrize(
    ("named", "gone"), [("第二条和第四条", "乙丁"), ("第二条、第四条", "乙丁"), ("第二条至第四条", "乙丙丁")]
)
def test_each_clause_of_a_list_is_deleted(desk: Desk, named: str, gone: str) -> None:
    clauses = (
        f"第{number}条 {zone}区由物业负责清扫。" for number, zone in zip("一二三四五", "甲乙丙丁戊", strict=True)
    )
    base = document("# 物业服务合同", *clauses)
    amendments = _applied(desk, base, document("# 物业服务合同补充协议", f"1、删除{named}。", "2026年3月5日"))
    assert "".join(zone for zone in "甲乙丙丁戊" if _now(amendments, "条 ", f"{zone}区") is None) == gone


@pytest.mark.parametrize(
    "later",
    [
        "更正公告第2条不予撤销。",
        "问1：更正公告第2条是否作废？\n\n答：否，继续有效。",
        "更正公告第2条继续有效，第1条作废。",
        "更正公告第1条、第2条作废。",
        "更正公告第2条作废，交货地点改为仓库。",
        "1、更正公告第2条作废。\n\n2、质保期由36个月调整为48个月。",
    ],
)
def test_an_item_is_taken_back_only_by_a_line_that_says_just_that(desk: Desk, later: str) -> None:
    first = notice("1、交货期调整为45日内。\n\n2、质保期调整为36个月。")
    assert not _applied(desk, TENDER, first, notice(later, "2026年3月9日")).withdrawn


@pytest.mark.parametrize(
    "wording",
    [
        "另，招标人主动修改如下：第二章第2.1条中的“60日”改为“45日”。",
        "第二章2.9（3）中的期限由“60日”缩短至“45日”。",
    ],
)
def test_a_quoted_value_is_found_past_a_lead_in_or_a_wrong_step(desk: Desk, wording: str) -> None:
    amendments = _applied(desk, TENDER, notice(wording))
    assert _now(amendments, "合同签订后", "60日") == "45日"
    assert len({edit.old for change in amendments.changes for edit in amendments.sources(change) if edit.is_value}) == 1


def test_a_quoted_heading_is_a_step_of_an_address(desk: Desk) -> None:
    tender = TENDER.replace("2.4 投标人应提交下列材料：", "二、提交材料")
    amendments = _applied(desk, tender, notice("删除第二章“二、提交材料”第（2）项。"))
    assert [amendments.printed(edit.old) for edit in amendments.changes[0].edits] == ["（2）提供样品一套；"]


def test_a_date_that_is_put_off_again_is_the_amended_one(desk: Desk) -> None:
    tender = TENDER + "\n4.1 递交投标文件的截止时间前半小时，即2026年3月20日9:00起接收。\n"
    first = notice(table("条款|原内容|更正为", "1.2|投标截止时间：2026年3月20日9:30|投标截止时间：2026年3月27日9:30"))
    second = notice("更正公告确定的递交投标文件截止时间再次顺延至2026年4月8日14:00，13:30起接收。", "2026年3月18日")
    assert _now(_applied(desk, tender, first, second), "投标截止时间：", "2026年3月20日9:30") == "2026年4月8日14:00"
