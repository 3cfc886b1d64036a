"""A bid against a tender. No model is needed for what structure, words and numbers decide."""

import pytest

from pincite import Library
from tests.asking import document, table

TENDER = document(
    "# 示例医院服务器采购项目招标文件",
    "项目编号：SL-2026-018",
    "## 第一章 招标公告",
    "1. 最高限价：330万元。",
    "2. 投标有效期：自开标之日起90天。",
    "## 第二章 采购需求",
    "标注“★”的条款为实质性要求，投标人不满足的，投标无效。",
    "### 一、计算服务器",
    "★1. 内存：≥512GB。",
    "★2. 硬盘：≥8块3.84TB固态硬盘。",
    "3. 电源功率不低于1200W。",
    "4. 须支持带外管理和远程挂载虚拟媒体。",
    "### 二、备份服务器",
    "★1. 内存：≥128GB。",
    "2. 须支持重复数据删除。",
    "### 三、服务要求",
    "★1. 质保期：三年。",
    "2. 接到报修后2小时内到达现场。",
    "3. 投标人须提供原厂授权书。",
    "4. 投标人须负责旧设备的拆除和回收。",
)
BID = document(
    "# 投标文件",
    "## 一、开标一览表",
    table("项目名称|投标总价（万元）|交货期", "示例医院服务器采购|338|30天"),
    "本投标文件自开标之日起120天内有效。",
    "## 二、技术响应表",
    table(
        "序号|设备|招标要求|投标响应|偏离情况",
        "1|计算服务器|★内存：≥512GB|内存256GB，最大可扩展至2TB|无偏离",
        "2|计算服务器|★硬盘：≥8块3.84TB固态硬盘|10块3.84TB固态硬盘|正偏离",
        "3|计算服务器|电源功率不低于1200W|完全响应|无偏离",
        "4|计算服务器|须支持带外管理和远程挂载虚拟媒体|须支持带外管理和远程挂载虚拟媒体|无偏离",
        "5|备份服务器|★内存：≥128GB|内存4×32GB|无偏离",
        "6|备份服务器|须支持重复数据删除|由备份软件实现|负偏离",
        "7|服务|接到报修后2小时内到达现场|我方接到报修后2小时内到达现场|无偏离",
    ),
    "## 三、售后服务",
    "招标要求：★质保期：三年。",
    "应答：整机质保期24个月。",
    "工程师接到报修后4小时内到达现场。",
    "投标人须负责旧设备的拆除和回收。",
    "应答：我方负责旧设备的拆除和回收。",
)
ONE_ROW = table(
    "序号|货物名称|技术参数|所投产品参数|是否偏离",
    "1|计算服务器|内存：≥512GB；硬盘：≥8块3.84TB固态硬盘；电源功率不低于1200W；须支持带外管理和远程挂载虚拟媒体"
    "|内存插槽32个；内存1TB；6块3.84TB固态硬盘；其余完全理解并响应招标文件的要求|否",
)
ADDENDUM = document(
    "# 示例医院服务器采购项目更正公告", "项目编号：SL-2026-018", "原“质保期：三年”现更正为“质保期：两年”。"
)


SERVICES = document(
    "# 示例图书馆物业服务招标文件",
    "## 第一章 投标人须知",
    "标注“★”的条款为实质性要求，投标人不满足的，投标无效。",
    "★1. 投标人应自行承担参加投标的全部费用。",
    "## 第二章 采购需求",
    "说明：标注“★”的条款不满足的，投标无效。",
    table("序号|名称|要求", "1|夜间值守|每晚安排不少于2名保安值守。", "2|绿化|每年修剪绿篱不少于4次。"),
    "★1. 服务期限：两年。",
    "2. 投标人须对全部消防器材进行检查，每月不少于2次，并做好检查记录。",
    "3. 投标人须定期清洗外墙玻璃，每年不少于2次。",
    "4. 中标人应在收到采购人的考核表后5个工作日内提交付款申请。",
    "★5. 投标人须购买公众责任险。",
)
PROSE = document(
    "# 服务方案",
    "消防器材每月查3次，逐次登记。外墙玻璃每年清洗1次，高空作业费另行结算。拿到考核表后3个工作日内提交付款申请。",
)
UNNUMBERED = table(
    "项目|招标文件要求|投标人的承诺|偏离情况",
    "保险|按要求|我方购买公众责任险|无偏离",
    "外墙|每年2次|外墙玻璃每年清洗3次|正偏离",
)
FILES = {"tender": TENDER, "bid": BID, "addendum": ADDENDUM, "one-row": ONE_ROW, "services": SERVICES}
FILES |= {"prose": PROSE, "unnumbered": UNNUMBERED}


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bids")
    for name, text in FILES.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    with Library(folder / "home") as library:
        yield lambda requirements, name: library.review([folder / own for own in requirements], folder / name).rows[0]


@pytest.fixture(scope="module")
def results(review):
    return review(["tender.md"], "bid.md").results


def one(results, words):
    return next(result for result in results if words in result.label)


@pytest.mark.parametrize(
    ("required", "outcome", "reason", "cited"),
    [
        ("512GB", "deviates", "256GB < 512GB", "内存256GB"),
        ("330万元", "deviates", "338万元 > 330万元", "338"),
        ("三年", "deviates", "24个月 < 三年", "整机质保期24个月"),
        ("128GB", "met", "4×32GB = 128GB", "内存4×32GB"),
        ("8块", "met", "10块 > 8块", "10块"),
        ("90天", "met", "120天 > 90天", "120天内有效"),
        ("拆除", "needs_review", "无法确定", "我方负责旧设备"),
        ("重复数据", "deviates", "自述", "由备份软件实现"),
        ("1200W", "missing", "仅声明满足", "完全响应"),
        ("带外管理", "needs_review", "照抄", "带外管理"),
    ],
)
def test_each_requirement_is_judged_by_the_bids_own_words(results, required, outcome, reason, cited):
    result = one(results, required)
    assert result.outcome == outcome and reason in result.reason
    assert cited in "".join(citation.cited_text for citation in result.citations)


def test_a_row_that_complies_is_belied_by_the_prose(results):
    result = one(results, "2小时")
    assert result.outcome != "met" and "4小时 > 2小时" in result.reason


def test_what_is_not_answered_is_missing_and_cites_nothing(results):
    result = one(results, "授权书")
    assert (result.outcome, result.citations, result.requirement.document) == ("missing", (), "tender.md")


def test_mandatory_deviations_come_first_and_what_is_met_last(results):
    order = [(result.outcome == "met", not result.mandatory) for result in results]
    assert order == sorted(order) and (results[0].mandatory, results[0].outcome) == (True, "deviates")


def test_a_requirement_is_judged_as_amended(review):
    result = one(review(["tender.md", "addendum.md"], "bid.md").results, "质保期")
    assert (result.outcome, result.requirement.document) == ("met", "addendum.md") and "两年" in result.label


def test_one_row_may_answer_all_the_parameters_of_a_product(review):
    results = review(["tender.md"], "one-row.md").results
    outcomes = [one(results, words).outcome for words in ("512GB", "8块", "1200W", "带外管理")]
    assert outcomes == ["met", "deviates", "missing", "needs_review"]


@pytest.fixture(scope="module")
def of_prose(review):
    return review(["services.md"], "prose.md").results


def test_one_paragraph_answers_several_requirements_each_by_its_own_sentence(of_prose):
    checks, windows, payment = (one(of_prose, words) for words in ("消防器材", "外墙", "付款申请"))
    assert [own.cited_text for own in checks.citations] == ["消防器材每月查3次，逐次登记。"]
    assert (windows.outcome, windows.reason) == ("deviates", "1次 < 2次")
    assert {checks.outcome, payment.outcome} <= {"met", "needs_review"}


def test_a_row_without_a_digit_is_not_taken_for_a_header(review):
    result = one(review(["services.md"], "unnumbered.md").results, "公众责任险")
    assert [own.cited_text for own in result.citations] == ["我方购买公众责任险"]


def test_silence_on_a_rule_of_procedure_is_no_omission(of_prose):
    costs, insurance = one(of_prose, "全部费用"), one(of_prose, "公众责任险")
    assert (costs.mandatory, costs.outcome, insurance.outcome) == (True, "needs_review", "missing")
    assert "无需应答" in costs.reason


def test_a_table_after_the_legend_is_listed_and_a_term_only_once(of_prose):
    assert [sum(words in own.label for own in of_prose) for words in ("绿篱", "两年")] == [1, 1]


@pytest.mark.model
def test_the_judge_tells_an_undertaking_from_a_refusal(tmp_path):
    (tmp_path / "tender.md").write_text(TENDER, encoding="utf-8")
    (tmp_path / "bid.md").write_text(
        "我方负责旧设备的拆除和回收。\n\n备份服务器没有重复数据删除功能。", encoding="utf-8"
    )
    with Library(embedder="static") as library:
        results = library.review(tmp_path / "tender.md", tmp_path / "bid.md").rows[0].results
    assert [one(results, words).outcome for words in ("拆除", "重复数据")] == ["met", "deviates"]


def test_an_addendum_among_the_bids_is_pointed_out(review):
    assert [note.code for note in review(["tender.md"], "addendum.md").notes] == ["addendum_reviewed"]
