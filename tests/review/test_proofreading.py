import pytest

from tests.asking import table
from tests.review.checking import checked, kinds, marked

POINTS = ["评审因素|分值", "价格|30", "业绩|20分", "方案|{}", "合计|100"]
BANDS = """<table><tr><th>类别</th><th>因素</th><th>分值</th></tr>
<tr><td rowspan="2">商务（30分）</td><td>业绩</td><td>10</td></tr><tr><td>证书</td><td>{}</td></tr>
<tr><td>价格（70分）</td><td>报价</td><td>70</td></tr></table>"""


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("合同总价为人民币壹拾万元整（¥10,000.00）。", ["words_digits"]),
        ("合同总价大写：壹万元整，小写：10000元。", []),
        ("Notice is due within thirty (60) days.", ["words_digits"]),
        ("A fee of one-quarter of one percent (0.25%) applies.", []),
        ("签约后支付合同总价的30%；到货后支付合同总价的40%；验收后支付合同总价的20%。", ["sum"]),
        ("签约后支付合同总价的30%；到货后支付合同总价的40%；余款在验收后付清。", []),
        ("到货后付至合同总价的60%；验收后付至合同总价的97%。", []),
        ("评分80分以上的，支付合同总价的70%；评分低于80分的，支付合同总价的40%。", []),
        (table("Payment|Share", "Deposit|20%", "Delivery|50%", "Handover|40%", "Total|100%"), ["sum"]),
        (table("Item|Amount", "Licence|$60,000", "Training|$5,000", "Total|$75,000"), ["sum"]),
        (table("Item|Amount", "Licence|$60,000", "Training|$5,000", "Total|$65,000"), []),
        (table(*POINTS).format(45), ["sum"]),
        (table(*POINTS).format(50), []),
        (table(*POINTS).format("见下表"), []),
        (table("评审因素|分值", "业绩|20", "方案|50", "总分|100"), []),
        (table("Criterion|Points", "Price|40", "Experience|35", "Staff|30", "Total|100"), ["sum"]),
        ("总分100分，其中商务部分20分，技术部分45分，价格部分30分。", ["sum"]),
        ("总分100分，其中商务部分20分，技术部分50分，价格部分30分。", []),
        ("总分100分，其中技术部分50分，价格部分30分，其余为商务分。", []),
        ("服务期自2026年7月1日起至2026年6月30日止。", ["date_order"]),
        ("服务期自2026年7月1日起至2027年6月30日止。", []),
        ("每年的供暖期为11月15日至3月15日。", []),
        ("The lease runs from March 1, 2027 through February 28, 2026.", ["date_order"]),
        ("The meeting was moved from March 9, 2026 to March 2, 2026.", []),
        ("投标截止时间：2026年3月25日10:00。\n\n开标时间：2026年3月24日10:00。", ["date_order"]),
        ("投标截止时间：2026年3月25日10:00。\n\n开标时间：2026年3月25日。", []),
    ],
)
def test_figures(desk, text, found):
    check = checked(desk, "# 第一条 Terms", text)
    assert kinds(check) == found
    assert all(finding.citations for finding in check.findings)


@pytest.mark.parametrize(("points", "found"), [(15, [["30", "10", "15"]]), (20, [])])
def test_a_merged_cell_gives_the_points_of_its_rows(desk, tmp_path, points, found):
    (page := tmp_path / "scores.html").write_text(f'<meta charset="utf-8">{BANDS.format(points)}', encoding="utf-8")
    assert marked(desk.check(page)) == found


def test_a_templates_blanks_are_one_finding_without_its_signatures(desk):
    clauses = [f"{n}. 第{n}期租金为\\_\\_\\_\\_元。" for n in range(1, 31)]
    (finding,) = checked(desk, "# 租赁合同", *clauses, "签订日期：\\_\\_\\_年\\_\\_月\\_\\_日").findings
    assert (finding.kind, finding.message, len(finding.citations)) == ("blank", "至少有 30 处空白未填写。", 10)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The price is [●] per unit.", ["blank"]),
        ("The term is [insert number] months.", ["blank"]),
        ("The price is [\\*\\*\\*] per unit.", []),
        ("借款期限为\\_\\_十\\_\\_年。", []),
        ("甲方（出借人）：\\_\\_\\_\\_", ["blank"]),
        ("[ ] Tick here to get notices by post.", []),
        ("By: \\_\\_\\_\\_\\_\\_ (signature)", []),
    ],
)
def test_what_is_a_blank(desk, text, found):
    assert kinds(checked(desk, "# Supply Agreement", text)) == found


@pytest.mark.parametrize(("part", "found"), [("招标公告", ["blank"]), ("投标文件格式", []), ("合同条款", [])])
def test_a_tender_leaves_its_forms_and_contract_to_be_filled_in(desk, part, found):
    assert kinds(checked(desk, "# 保洁项目招标文件", f"## 第一章 {part}", "金额为XX万元。")) == found


NAMES = ["Goods", "Depot", "Carrier", "Order", "Site", "Warranty", "Delivery Date", "Business Day"]
TERMS = [
    "# Supply Agreement",
    *(f"“{name}” means the thing numbered {n} below." for n, name in enumerate(NAMES)),
    "The Carrier takes Orders of Goods from the Depot to the Site, with all Warranties, by the Delivery Date.",
    "It works on business days.",
]


@pytest.mark.parametrize(
    ("more", "kind", "words"),
    [
        (["“Spare Parts” means the parts of a pump."], "unused_term", ["Spare Parts"]),
        (["Pumps are tested for a week (the “Trial Period”)."], "unused_term", ["Trial Period"]),
        (["Payment is due on the Acceptance Date."], "undefined_term", ["Acceptance Date"]),
        (["“Site” means the Customer’s head office."], "duplicate_definition", ["Site", "Site"]),
        (["Payment is due on the Second Delivery Date."], None, None),
        (["The Acceptance Date is the day of the last test. Payment is due on the Acceptance Date."], None, None),
        (["For the purposes of this Section, “Site” means the head office."], None, None),
        (["“Site” means the place described in Section 1."], None, None),
        (["# Schedule 1 Support", "“Site” means the Customer’s head office."], None, None),
        (["“Bonus” means a further payment.", "No Bonuses are due."], None, None),
        (["Sums are held back (the “ Holdback Payments” ).", "Each year the Holdback Payment is due."], None, None),
        (["“Loss or Losses” means any harm.", "Each party bears its Losses."], None, None),
        (["Today is hereinafter called the Start Date.", "Work begins on the Start Date."], None, None),
        (["It pays the Support Fees (as defined in Annex 2).", "Tax is added to the Support Fees."], None, None),
        (["“Transfer” means a sale or a gift.", "Nothing may be Transferred."], None, None),
        (["利率由中国人民银行（简称“人行”）公布。"], None, None),
        (["“Trial Period” means a week.", "The price is [***]."], None, None),
        (["Each names one (the “Class B Board Members”).", "Any B Board Member may resign."], None, None),
        (["“Serious fault” means a leak.", "A serious defect is mended at once."], None, None),
        (["“Trial Period” means a week.", "Hire is paid as defined in the Price Addendum."], None, None),
        (["Capitalized terms have the meanings given in the Main Agreement.", "Pay on the Closing Date."], None, None),
    ],
)
def test_defined_terms(desk, more, kind, words):
    check = checked(desk, *TERMS, *more)
    assert list(zip(kinds(check), marked(check), strict=True)) == ([(kind, words)] if kind else [])


def test_a_chinese_term_may_be_used_in_a_pair(desk):
    blocks = ["“腐败行为”是指行贿。", "“备件”是指备用的零件。", "投标人不得有腐败和欺诈行为。"]
    assert marked(checked(desk, *blocks)) == [["备件"]]
