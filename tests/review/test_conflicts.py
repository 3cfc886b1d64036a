import pytest

from tests.asking import document, table
from tests.review.checking import checked, kinds, marked


def tender(desk, notice, terms):
    filler = [f"{n}. 投标人应仔细阅读本文件的全部内容。" for n in range(1, 5)]
    return checked(desk, "# 第一章 招标公告", notice, *filler, "# 第二章 采购需求", terms)


@pytest.mark.parametrize(
    ("notice", "terms", "values"),
    [
        ("投标有效期：90天。", "本响应文件自开标之日起有效期为60日。", ["90天", "60日"]),
        ("合同履行期限：自合同签订之日起两年。", table("项目|要求", "服务期限|18个月"), ["两年", "18个月"]),
        ("预算金额：120万元。", "本项目采购预算为人民币1,250,000元。", ["120万元", "人民币1,250,000元"]),
        ("履约保证金：合同金额的5%。", "乙方应缴纳合同总价的10%作为履约保证金。", ["5%", "10%"]),
        ("本项目不收取投标保证金。", "投标保证金：人民币2万元。", ["本项目不收取投标保证金", "人民币2万元"]),
        ("质保期：不少于三年。", "整机免费保修期为24个月。", ["三年", "24个月"]),
        ("投标截止时间：2026年3月5日9:30。", "提交投标文件截止时间：2026年3月6日9:30。", None),
        ("中标通知书发出之日起30日内签订合同。", "中标人应在收到中标通知书后15日内与采购人签订书面合同。", None),
        ("投标文件正本1份，副本4份。", "投标人应提交正本一份、副本两份。", ["4份", "两份"]),
        ("本项目不接受联合体投标。", "本项目接受联合体投标。", ["不接受联合体", "接受联合体"]),
        ("发生争议协商不成的，提交合肥仲裁委员会仲裁。", "争议协商不成的，向甲方所在地人民法院起诉。", None),
        (
            "中标人未经采购人同意撤回或调换驻场服务人员的，中标人应按每人每次5000元承担违约金。",
            "乙方未经甲方同意撤回或调换驻场服务人员的，乙方应按每人每次8000元承担违约金。",
            ["5000元", "8000元"],
        ),
    ],
)
def test_one_item_with_two_values_in_a_tender(desk, notice, terms, values):
    check = tender(desk, notice, terms)
    assert kinds(check) == ["conflict"]
    assert values in (None, marked(check)[0])


@pytest.mark.parametrize(
    ("notice", "terms"),
    [
        ("投标有效期：不少于90天。", "本投标文件有效期为120天。"),
        ("预算金额：100万元/年。", "本项目总预算为300万元。"),
        ("最高限价：106万元。", "最高投标限价（不含税）：100万元。"),
        ("第一包预算金额：50万元。", "第二包预算金额：80万元。"),
        ("质保期：三年。", "电池质保期为一年。"),
        ("质保期：三年。", "质保期为五年的得2分。"),
        ("缺陷责任期：24个月。", "提交申请单的期限：缺陷责任期届满后7天内。"),
        ("中标通知书发出之日起30日内签订合同。", "中标通知书发出后5日内退还保证金，并告知何时签订合同。"),
        ("服务期限：三年，合同一年一签。", "合同履行期限：一年。"),
        ("本项目不接受联合体投标。", "前附表规定接受联合体投标的，应提交联合体协议。"),
        ("争议协商不成的，向甲方所在地人民法院起诉。", "员工发生劳动争议的，可以申请劳动仲裁。"),
        (
            "甲方未按本合同约定的期限履行义务的，每逾期一日，甲方应按合同总价的0.01%支付违约金。",
            "乙方未按本合同约定的期限履行义务的，每逾期一日，乙方应按合同总价的0.05%支付违约金。",
        ),
    ],
)
def test_values_that_may_both_hold(desk, notice, terms):
    assert kinds(tender(desk, notice, terms)) == []


def test_a_conflict_between_files(desk):
    check = checked(desk, a=document("# 公告", "投标有效期：90天。"), b=document("# 须知", "投标有效期为120天。"))
    assert [[citation.document for citation in finding.citations] for finding in check.findings] == [["a.md", "b.md"]]


def test_one_name_for_many_goods_is_no_conflict(desk):
    assert kinds(checked(desk, "# 清单", table("名称|型号|单价", "水泵机组|A型|100元", "水泵机组|B型|200元"))) == []


def test_tables_for_two_plans_are_no_conflict(desk):
    rows = [table("Cover|Limit", f"Contents|${n},000", f"Bicycles|${n}00", f"Garden tools|${n}50") for n in (4, 8)]
    assert kinds(checked(desk, "# Silver", rows[0], "# Gold", "These limits apply.", rows[1])) == []


def test_each_of_the_goods_under_one_chapter_has_its_own_figures(desk):
    blocks = ["# 第三章 采购需求", "## 一、服务器", "到场时间：2小时。", "## 二、打印机", "到场时间：8小时。"]
    assert kinds(checked(desk, *blocks)) == []


@pytest.mark.parametrize(
    ("row", "clause", "found"),
    [
        ("Spare Parts|30 days", "The Supplier shall deliver the Spare Parts within 45 days.", ["conflict"]),
        ("Spare Parts|30 days", "Within 45 days the Supplier lists the Spare Parts.", []),
        ("Harbour Bank plc|$10,000", "Harbour Bank plc arranges a facility of $90,000.", []),
        ("服务费率|5%", "逾期付款的，按服务费率的50%另行计收。", []),
    ],
)
def test_a_clause_must_speak_of_the_rows_item(desk, row, clause, found):
    assert kinds(checked(desk, "# 1. Terms", clause, "# Schedule 1", table("Item|Value", row))) == found


@pytest.mark.parametrize(("title", "found"), [("保密协议", []), ("商务条款", ["conflict"])])
def test_an_attached_agreement_may_settle_its_own_disputes_otherwise(desk, title, found):
    main = ["# 水泵采购合同", "## 第九条 争议解决", "发生争议协商不成的，向人民法院提起诉讼。"]
    check = checked(desk, *main, f"## 附件一 {title}", "发生争议协商不成的，提交仲裁委员会仲裁。")
    assert kinds(check) == found
