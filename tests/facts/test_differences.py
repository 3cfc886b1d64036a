"""What code sees between a statement and a sentence, with no model."""

import pytest

from pincite.facts.judging.asked import subject_asked
from pincite.facts.judging.differences import differences
from pincite.router.route import Evidence
from tests.asking import CONTRACT, TENDER, document

LEASE = ("出租方（甲方）：示例置业", "承租方（乙方）：示例商贸")
NAMED = tuple(f"{name} shall sign. {name} may inspect. {name} will report." for name in ("Acme", "Zenith"))


def opened(desk, source):
    return desk.questions.shards.open([desk.add(source)])[0]


def seen(desk, statement, sentence, opening=(), is_rule=False):
    own = opened(desk, document(*opening, sentence))
    *_, last = own.sentences()
    signals = differences(statement, Evidence(own, last), last.folded, None, is_rule)
    return {name for name, value in signals.items() if value == 1}


@pytest.mark.parametrize(
    ("sentence", "opening", "agreeing", "conflicting", "signal"),
    [
        ("质保期为三年。", (), "保修：36个月", "保修：24个月", "value_differs"),
        ("Cover lasts twelve (12) months.", (), "Covered for a year", "Covered for a fortnight", "value_differs"),
        ("It ends on the second anniversary.", (), "Term: 24 months", "Term: a year and a half", "value_differs"),
        ("Interest is 1% a month.", (), "Arrears cost 1% a month", "Arrears cost 2% a month", "value_differs"),
        ("运费由乙方承担。", (), "运费：供应商支付", "运费：采购人支付", "party_differs"),
        ("税费由乙方承担。", LEASE, "税费：承租方缴纳", "税费：出租方缴纳", "party_differs"),
        ("Zenith shall bear the freight.", NAMED, "Freight: paid by Zenith", "Freight: paid by Acme", "bearer_differs"),
        ("乙方不得分包。", (), "分包：禁止", "分包：允许", "negation_differs"),
        ("No subletting without consent.", (), "Subletting: on approval", "May freely sublet", "consent_differs"),
        ("争议提交示例仲裁委员会。", (), "纠纷：仲裁", "纠纷：向法院起诉", "opposite"),
        ("The licence is non-exclusive.", (), "Licence: nonexclusive", "Licence: exclusive", "opposite"),
        ("违约金从履约保证金中扣除。", (), "履约保证金：可抵扣违约金", "履约保证金：不收取", "nothing_against_some"),
        ("The laws of Texas govern.", (), "Law: that of Texas", "Law: that of Ohio", "other_name"),
    ],
)
def test_a_difference_is_seen_only_where_there_is_one(desk, sentence, opening, agreeing, conflicting, signal):
    assert signal in seen(desk, conflicting, sentence, opening)
    assert signal not in seen(desk, agreeing, sentence, opening)


def test_a_better_value_meets_a_rule_but_does_not_restate_it(desk):
    rule, sentence = "Payment terms must be at least 45 days", "Invoices are due in 60 days."
    assert "values_same" in seen(desk, rule, sentence, is_rule=True)
    assert "value_differs" in seen(desk, rule, sentence)
    assert "value_differs" in seen(desk, rule, "Invoices are due in 30 days.", is_rule=True)


@pytest.mark.parametrize(
    ("question", "file", "subject"),
    [
        ("Does Schedule 1 correctly reflect what the agreement says about the late fee?", CONTRACT, "late fee"),
        ("Who pays freight: do Section 3 and Schedule 1 agree?", CONTRACT, "who pays freight"),
        ("关于中标服务费，第二章与附件五的说法有没有矛盾？", TENDER, "中标服务费"),
        ("履约保证金的规定前后一致吗", TENDER, "履约保证金"),
        ("第三章和附件五一致吗", TENDER, ""),
    ],
)
def test_the_subject_is_the_question_without_its_places_and_frame(desk, question, file, subject):
    assert subject_asked(desk.questions.router.understand(question, [opened(desk, file)])) == subject
