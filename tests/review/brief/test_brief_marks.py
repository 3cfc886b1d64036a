import pytest

from pincite.review.brief import requirements
from tests.asking import document, table
from tests.review.brief.briefing import briefed, codes, html_table, labels, of_kind, tender

NEEDS = ("## 第三章 采购需求", "1. ▲流量不小于20立方米每小时。", "2. ★噪声不大于60分贝。", "3. 外壳为不锈钢。")
FLOW, NOISE = NEEDS[1:3]


@pytest.mark.parametrize(
    ("legend", "mandatory"),
    [
        ("带“▲”的为实质性条款，带“★”的为重要指标，每负偏离一项扣2分。", FLOW),
        ("标注▲的条款每偏离一项扣1分；标注★的条款必须满足，否则投标无效。", NOISE),
        ("“★”号条款不允许负偏离。“▲”号条款为重要参数，不作为投标无效条款。", NOISE),
        ("“▲”系指实质性要求条款。除“▲”条款外，其余每项负偏离扣1分。“★”系指重要条款。", FLOW),
        ("“▲”条款必须满足。参数（▲条款除外）每偏离一项扣1分。指标（不含▲条款）全满足得5分。带★的扣2分。", FLOW),
        ("带“★”的为实质性条款，▲仅供评分，带▲的不作为投标无效条款。", NOISE),
    ],
)
def test_a_mark_means_what_the_legend_says(desk, legend, mandatory):
    brief = briefed(desk, tender("## 第二章 投标人须知", legend, *NEEDS))
    assert [(item.label, item.status) for item in of_kind(brief, "mandatory")] == [(mandatory, "answered")]
    assert {"mark_voids", "mark_scored"} <= set(codes(brief))


def test_a_list_of_grounds_is_a_legend_too(desk):
    grounds = ("## 第二章 评标办法", "有下列情形之一的，投标无效：", "（1）逾期送达的；", "（2）不满足“▲”条款的。")
    brief = briefed(desk, tender(*grounds, *NEEDS))
    assert [(item.label, item.status) for item in of_kind(brief, "mandatory")] == [
        (FLOW, "answered"),
        (NOISE, "needs_review"),
    ]
    assert "mark_unexplained" in codes(brief)


def test_a_mark_on_a_heading_or_a_rows_name_governs_all_under_it(desk):
    rows = html_table("类别|名称|要求", "^2▲泵体|材质|不锈钢316L", "重量|不超过80千克", "电机|功率|不小于7.5千瓦")
    service = ("### ▲二、售后服务", "1. 两小时内响应。", "2. 每年巡检两次。", "### 三、培训", "1. 培训五人。")
    brief = briefed(desk, tender("▲条款为实质性条款。", "## 第三章 采购需求", "### 一、参数", rows, *service))
    assert labels(brief, "mandatory") == [
        "▲泵体 | 材质 | 不锈钢316L",
        "重量 | 不超过80千克",
        "1. 两小时内响应。",
        "2. 每年巡检两次。",
    ]


def test_a_mark_explained_in_both_ways_is_listed_for_review(desk):
    legend = ("“▲”条款不允许负偏离。", "满足“▲”条款的得5分。", "“▲”条款每项得1分。", "“★”条款每项得1分。")
    [item] = of_kind(briefed(desk, tender(*legend, *NEEDS)), "mandatory")
    assert (item.label, item.status) == (FLOW, "needs_review")


def test_a_rows_mark_holds_where_its_name_is_left_empty_below(desk):
    rows = table("名称|参数", "▲泵体|材质为不锈钢", "|重量不超过80千克", "电机|功率7.5千瓦", "|噪声低于60分贝")
    brief = briefed(desk, tender("▲条款为实质性条款。", "## 第三章 采购需求", rows))
    assert labels(brief, "mandatory") == ["▲泵体 | 材质为不锈钢", "重量不超过80千克"]


def test_a_mark_inside_a_cell_governs_only_its_own_item(desk):
    rows = table(
        "序号|名称|参数",
        "1|水泵|1、扬程63米；▲2、效率不低于80%；3、重量80千克",
        "2|电机|防护等级IP55；▲绝缘等级F级。颜色不限。",
    )
    brief = briefed(desk, tender("▲条款为实质性条款。", "## 第三章 采购需求", rows))
    found = [(item.group, item.label) for item in of_kind(brief, "mandatory")]
    assert found == [("水泵", "▲2、效率不低于80%；"), ("电机", "▲绝缘等级F级。")]


def test_words_and_columns_mark_items_and_a_times_sign_does_not(desk):
    rows = table("序号|要求|是否实质性", "1|配备两台备用水泵|是", "2|提供中文操作界面|否")
    needs = (
        "## 第三章 采购需求",
        "1. 报价应含税（实质性要求）。",
        "2. 机柜尺寸600*800毫米。",
        "*3. 整机质保三年。",
        rows,
    )
    brief = briefed(desk, tender("打“*”的条款不满足将导致废标。", *needs))
    assert labels(brief, "mandatory") == [
        "1. 报价应含税（实质性要求）。",
        "*3. 整机质保三年。",
        "配备两台备用水泵 | 是",
    ]


def test_two_goods_keep_a_parameter_that_they_share(desk):
    rows = table("名称|参数", "水泵|▲防护等级不低于IP55", "电机|▲防护等级不低于IP55")
    assert len(labels(briefed(desk, tender("▲条款为实质性条款。", "## 第三章 采购需求", rows)), "mandatory")) == 2


def test_an_english_legend(desk):
    text = document(
        "# Request for Proposals",
        "Requirements marked with ★ are mandatory, and bidders who miss one are disqualified.",
        "## 2. Scope of work",
        "2.1 ★ The pumps shall be new.",
        "2.2 The pumps should be blue.",
    )
    assert labels(briefed(desk, text), "mandatory") == ["2.1 ★ The pumps shall be new."]


def test_requirements_are_the_key_terms_and_the_chapter_of_needs(desk):
    text = tender("最高限价：50万元。", "“▲”为实质性条款，“★”条款每偏离一项扣1分。", *NEEDS)
    found = requirements(desk.questions.shards.open([desk.add(text)]))
    assert [(own.text, own.mandatory) for own in found] == [
        ("最高限价：50万元。", True),
        (FLOW, True),
        (NOISE, False),
        (NEEDS[3], False),
    ]
