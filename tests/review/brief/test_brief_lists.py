from pathlib import Path

import pytest

from tests.asking import document, table
from tests.review.brief.briefing import briefed, codes, html_table, labels, of_kind, tender, values

RFP = Path(__file__).parents[2] / "quality" / "documents" / "library-rfp.md"


def test_grounds_come_from_lists_review_tables_and_notes_under_forms(desk):
    review = html_table(
        "阶段|类别|因素|标准",
        "^3初步评审|形式评审|签字盖章|投标函有法定代表人签字并加盖公章",
        "资格评审|营业执照|具备有效的营业执照",
        "响应性评审|投标报价|未超过最高限价",
    )
    brief = briefed(
        desk,
        tender(
            "## 第二章 投标人须知",
            "2.1 投标人应按时缴纳保证金。不按规定缴纳的投标无效。",
            "2.2 有下列情形之一的，评标委员会应当否决其投标：",
            "（1）串通投标的；",
            "（2）提供虚假材料的。",
            "2.3 开标地点另行通知。",
            "## 第四章 评标办法",
            review,
            "## 第六章 投标文件格式",
            "### 附件1 开标一览表",
            "注：本表不得涂改。否则作无效标处理。",
        ),
    )
    assert labels(brief, "rejection") == [
        "不按规定缴纳的投标无效。",
        "（1）串通投标的；",
        "（2）提供虚假材料的。",
        "初步评审 | 形式评审 | 签字盖章 | 投标函有法定代表人签字并加盖公章",
        "响应性评审 | 投标报价 | 未超过最高限价",
        "注：本表不得涂改。否则作无效标处理。",
    ]
    assert labels(brief, "qualification") == ["资格评审 | 营业执照 | 具备有效的营业执照"]
    assert "may_be_incomplete" in codes(brief)


@pytest.mark.parametrize(
    "blocks",
    [
        ["装订不整齐的，不作为投标无效条款。"],
        ["超额缴纳保证金的，投标文件不做无效处理。"],
        ["逾期提出的质疑，采购人不予受理。"],
        ["出现下列情形之一的，应予废标：", "（1）供应商不足三家的；", "（2）因重大变故，采购任务取消的。"],
        ["□未参加踏勘的，投标无效。", "☑不组织踏勘。"],
        ["## 第五章 合同条款", "乙方转包的，甲方有权拒收货物，其报价无效。"],
    ],
)
def test_what_is_no_ground(desk, blocks):
    assert labels(briefed(desk, tender("## 第二章 投标人须知", *blocks)), "rejection") == []


def test_lists_that_repeat_are_joined_and_other_figures_are_kept_apart(desk):
    brief = briefed(
        desk,
        tender(
            "## 第一章 招标公告",
            "### 一、投标人资格要求",
            "1. 具有独立承担民事责任的能力；",
            "2. 近3年内完成过同类水泵供货项目；",
            "3. 特定资格要求：无。",
            "## 第二章 投标人须知",
            "2.1 投标人应具备下列条件：",
            "（1）具有独立承担民事责任的能力。",
            "（2）近5年内完成过同类水泵供货项目；",
            "2.2 投标文件应包括下列内容：",
            "（1）投标函（格式见附件）；",
            "（2）营业执照复印件。",
            "2.3 招标文件包括：",
            "（1）招标公告；",
            "## 第六章 投标文件格式",
            "### 附件1 投标函",
            "1. 我方同意全部条款。",
            "### 附件2 法定代表人授权书",
            "兹授权本公司职员参加投标。",
        ),
    )
    assert [len(item.citations) for item in of_kind(brief, "qualification")] == [2, 1, 1]
    assert [(item.label, len(item.citations)) for item in of_kind(brief, "document")] == [
        ("（1）投标函（格式见附件）；", 2),
        ("（2）营业执照复印件。", 1),
        ("附件2 法定代表人授权书", 1),
    ]


def points(brief):
    return [(item.label, item.value.normal) for item in of_kind(brief, "scoring")]


def test_points_nest_in_merged_cells_and_those_for_price_stand_in_prose(desk):
    scheme = html_table(
        "类别|评分因素|评分标准",
        "^2技术（50分）|方案（30分）|方案完整的得30分，一般的得15分。",
        "性能（20分）|全部满足的得20分。",
        "商务（20分）|业绩|每个业绩得5分。",
    )
    appraisal = table("考核项目|分值|评分标准", "卫生|100|不合格扣5分")
    brief = briefed(desk, tender("## 第三章 采购需求", appraisal, "## 第四章 评标办法", scheme, "价格分满分为30分。"))
    assert points(brief) == [("方案（30分）", 30), ("性能（20分）", 20), ("业绩", 20), ("价格分满分为30分。", 30)]
    assert of_kind(brief, "scoring")[0].group == "技术（50分）" and "points_add_up" in codes(brief)


def test_a_category_is_not_counted_twice_and_a_wrong_sum_is_noted(desk):
    rule = "根据投标文件所述内容的完整性、合理性和可行性评分，最优的得满分。"
    scheme = table(
        "序号|评分项|权重|评分准则", "1|价格|30|", "2|技术部分|60|", f"2.1|方案|40|{rule}", f"2.2|售后|20|{rule}"
    )
    brief = briefed(desk, tender("## 第四章 评标办法", scheme))
    assert [value for _, value in points(brief)] == [30, 40, 20]
    assert "90" in next(note.message for note in brief.notes if note.code == "points_do_not_add_up")


def test_points_in_titles(desk):
    titles = ("### 一、技术（60分）", "1. 方案（40分）", "2. 售后（20分）", "### 二、价格（40分）", "低价优先。")
    assert [value for _, value in points(briefed(desk, tender("## 第四章 评标办法", *titles)))] == [40, 20, 40]


def test_an_english_request_for_proposals(desk):
    brief = briefed(desk, RFP.read_text(encoding="utf-8"))
    counts = {kind: len(labels(brief, kind)) for kind in ("rejection", "qualification", "document", "scoring")}
    assert counts == {"rejection": 5, "qualification": 3, "document": 5, "scoring": 5}
    wanted = {"budget": 840000, "bid_security": 4, "deadline": "2031-06-12", "valid_until": "2031-11-09"}
    assert wanted.items() <= values(brief).items()


@pytest.mark.parametrize(
    "blocks",
    [
        ["13．商务响应文件", "（1）业绩一览表", "（2）不拖欠工资承诺书"],
        ["12.1 投标人须按顺序提交下列材料：", "（1）业绩一览表", "（2）不拖欠工资承诺书"],
        [table("条款号|内容", "13|资格证明文件<br>（1）业绩一览表<br>（2）不拖欠工资承诺书", "14|投标有效期为90天")],
    ],
)
def test_papers_are_listed_under_a_volume_or_a_demand(desk, blocks):
    assert labels(briefed(desk, tender(*blocks)), "document") == ["（1）业绩一览表", "（2）不拖欠工资承诺书"]


def test_papers_without_which_a_bid_is_void_are_documents_and_rules_of_correction_are_no_grounds(desk):
    demand, correction = (
        "2.1 投标时须提供以下材料，否则投标无效：",
        "2.2 报价按下列原则修正，投标人不确认的，投标无效：",
    )
    brief = briefed(
        desk, tender(demand, "（1）授权书", "（2）检测报告", correction, "（1）以大写为准", "（2）以单价为准")
    )
    assert labels(brief, "document") == ["（1）授权书", "（2）检测报告"]
    assert labels(brief, "rejection") == [demand, correction]


def test_a_heading_among_forms_is_a_form_whatever_it_is_called(desk):
    names = ["一、投标函", "二、报价表", "三、承诺书", "四、服务方案", "五、厂商授权", "六、质疑函范本"]
    brief = briefed(desk, tender("## 第六章 投标文件格式", *(f"### {name}" for name in names)))
    assert labels(brief, "document") == names[:-1]


def test_english_lead_ins_open_their_lists(desk):
    brief = briefed(
        desk,
        document(
            "# Request for Proposals",
            "## 1. Instructions to Proposers",
            "1.1 The following items must be included with the proposal:",
            "(a) a cover letter;",
            "1.2 To be considered, a proposer must meet the following:",
            "(a) it holds a state licence.",
        ),
    )
    assert labels(brief, "document") == ["(a) a cover letter;"]
    assert labels(brief, "qualification") == ["(a) it holds a state licence."]
