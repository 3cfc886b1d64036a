import pytest

from tests.asking import TENDER, document, table


def kinds(check):
    return [finding.kind for finding in check.findings]


def test_the_example_has_two_conflicts_and_its_override_is_none(desk):
    messages = [finding.message for finding in desk.check(TENDER).findings]
    assert messages == ["“到货款”前后不一致：40% / 35%。", "“验收款”前后不一致：25% / 30%。"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("合同总价为人民币壹拾万元整（¥10,000.00）。", ["words_digits"]),
        ("合同总价大写：壹万元整，小写：10000元。", []),
        ("Notice is due within thirty (60) days.", ["words_digits"]),
        ("签约后支付合同总价的30%；到货后支付合同总价的40%；验收后支付合同总价的20%。", ["sum"]),
        ("签约后支付合同总价的30%；到货后支付合同总价的40%；余款在验收后付清。", []),
        ("到货后付至合同总价的60%；验收后付至合同总价的97%。", []),
        (table("Payment|Share", "Deposit|20%", "Delivery|50%", "Handover|40%", "Total|100%"), ["sum"]),
        (table("Item|Amount", "Licence|$60,000", "Training|$5,000", "Total|$75,000"), ["sum"]),
        (table("Item|Amount", "Licence|$60,000", "Training|$5,000", "Total|$65,000"), []),
        ("交货地点见附件九。", ["dangling_reference"]),
        ("Fees are set out in Section 9.4.", ["dangling_reference"]),
        ("依照《中华人民共和国民法典》第五百八十五条处理。", []),
        ("The shares are exempt under Section 4(a)(2) of the Securities Act.", []),
    ],
)
def test_findings(desk, text, found):
    check = desk.check(document("# 第一条 Terms", text))
    assert kinds(check) == found
    assert all(finding.citations for finding in check.findings)


def test_a_conflict_between_files(desk):
    notice = desk.add(document("# 公告", "投标有效期：90天。"), "a.md")
    terms = desk.add(document("# 须知", "投标有效期为120天。"), "b.md")
    (finding,) = desk.check(notice, terms).findings
    assert [citation.document for citation in finding.citations] == ["a.md", "b.md"]


def test_one_name_for_many_goods_is_no_conflict(desk):
    text = document("# 清单", table("名称|型号|单价", "水泵机组|A型|100元", "水泵机组|B型|200元"))
    assert kinds(desk.check(text)) == []
