import pytest

from pincite.compare.atoms import meanings_of
from tests.compare.versions import CLAUSES, changes, edits, outline

SUBSTANTIVE = [
    ("Invoices are due within 30 days.", "Invoices are due within 45 days.", "30 days", "45 days"),
    ("Pay within thirty (30) days.", "Pay within thirty (60) days.", "thirty (30) days", "thirty (60) days"),
    ("Pay within 10 days of notice.", "Pay within 10 business days of notice.", "10 days", "10 business days"),
    ("After 3 consecutive months it ends.", "After 3 months it ends.", "3 consecutive months", "3 months"),
    ("Give three (3) originals to us.", "Give three (5) originals to us.", "three (3)", "three (5)"),
    ("The fee is $1,000 a site.", "The fee is €1,000 a site.", "$1,000", "€1,000"),
    ("The factor is 1.25 for all.", "The factor is 12.5 for all.", "1.25", "12.5"),
    ("Store it at -5 degrees.", "Store it at 5 degrees.", "-5", "5"),
    ("The margin is -2% a year.", "The margin is 2% a year.", "-", ""),
    ("It starts on 2 March 2026.", "It starts on 3 March 2026.", "2 March 2026", "3 March 2026"),
    ("The Buyer shall insure it.", "The Buyer shall not insure it.", "", "not"),
    ("The Buyer shall insure it.", "The Buyer may insure it.", "shall", "may"),
    ("The Buyer shall insure it.", "The Seller shall insure it.", "Buyer", "Seller"),
    ("It covers loss and damage.", "It covers loss or damage.", "and", "or"),
    ("See Section 1.1 for the place.", "See Section 1.5 for the place.", "Section 1.1", "Section 1.5"),
    ("Clauses (a) and (b) survive.", "Clauses (a) and (c) survive.", "(b)", "(c)"),
    (
        'Our work (the "Services") and all Services end.',
        'Our work (the "Services") and all services end.',
        "Services",
        "services",
    ),
    ("Section 1.1 of the Act applies here.", "Section 1.2 of the Act applies here.", "Section 1.1", "Section 1.2"),
    ("截止于5月6日9:30:00。", "截止于5月6日9:30:59。", "5月6日9:30:00", "5月6日9:30:59"),
    ("甲方应在验收后付款。", "乙方应在验收后付款。", "甲", "乙"),
    ("乙方得将工程转包他人。", "乙方不得将工程转包他人。", "得", "不得"),
    ("乙方应当承担运输费用。", "乙方可以承担运输费用。", "应当", "可以"),
    ("违约金为每日0.5‰计算。", "违约金为每日0.5%计算。", "0.5‰", "0.5%"),
    ("保证金为人民币伍万元整。", "保证金为人民币捌万元整。", "人民币伍万元整", "人民币捌万元整"),
    ("★设备须通过国家认证。", "设备须通过国家认证。", "★", ""),
    ("是否接受联合体：☑接受", "是否接受联合体：□接受", "☑", "□"),
    ("The power is 5 mW at most.", "The power is 5 MW at most.", "mW", "MW"),
    ("The result is ($500) a year.", "The result is $500 a year.", "($500)", "$500"),
    (
        "Write to law@acme-corp.test today.",
        "Write to law@acmecorp.test today.",
        "law@acme-corp.test",
        "law@acmecorp.test",
    ),
    ("No party is required to disclose it.", "No party shall disclose it.", "is required to", "shall"),
    ("The Buyer may not sell it.", "The Buyer is entitled to not sell it.", "may", "is entitled to"),
    ("The parties choose option (a) for it.", "The parties choose option (b) for it.", "(a)", "(b)"),
    ("Renewal applies: ( ) yes", "Renewal applies: (x) yes", "( )", "(x)"),
    ("2.5 GHz processor or better", "3.5 GHz processor or better", "2.5", "3.5"),
    ("争议按下列第①种方式解决。", "争议按下列第②种方式解决。", "①", "②"),
    ("乙方不须承担运输费用。", "乙方不应承担运输费用。", "不须", "不应"),
]
WORDING = [
    ("The Buyer is required to tell its authorised agent.", "The Buyer shall tell its authorized agent."),
    ("The “Goods” are the Buyer’s.", 'The "Goods" are the Buyer\'s.'),
    ("The Buyer shall not sell it.", "The Buyer will not sell it."),
    ("It lasts one hundred eighty (180) days.", "It lasts 180 days."),
    ("In the event that it fails prior to delivery, tell us.", "If it fails before delivery, tell us."),
    ("Each party hereby waives such claim.", "Each party waives the claim."),
    ("乙方应在三十日内缴纳其它费用。", "乙方应当在30日内交纳其他费用。"),
    ("付款方式：银行转账（电汇）。", "付款方式:银行转账(电汇)。"),
]


@pytest.mark.parametrize(("old", "new", "before", "after"), SUBSTANTIVE)
def test_a_changed_term_is_substantive(desk, old, new, before, after):
    [change] = changes(desk, [*CLAUSES, old], [*CLAUSES, new])
    assert (change.kind, change.nature, edits(change)) == ("modified", "substantive", [(before, after)])
    assert (change.old.cited_text, change.new.cited_text) == (old, new)


@pytest.mark.parametrize(("old", "new"), WORDING)
def test_another_way_to_say_it_is_wording(desk, old, new):
    assert outline(changes(desk, [*CLAUSES, old], [*CLAUSES, new])) == [("modified", "wording")]
    assert meanings_of(old) == meanings_of(new) or "such" in old


def test_a_real_edit_stands_out_among_rewording_and_shows_its_quantities(desk):
    old, new = "2.1 The “Buyer” shall pay 5% in ten days.", '2.2 The "Buyer" will pay 8% in 10 days.'
    [change] = changes(desk, [old], [new])
    assert [edit.nature for edit in change.edits] == ["numbering", "wording", "wording", "substantive", "wording"]
    assert [(each.before, each.after) for each in change.quantities] == [("5%", "8%")]
