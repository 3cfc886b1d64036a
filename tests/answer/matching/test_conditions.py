"""How a question that asks which documents is read, and how its bounds are computed."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.answer.matching.bounds import bounds_in
from pincite.answer.matching.conditions import Filter, filter_of
from pincite.language.folding import fold
from pincite.language.quantities import find_quantities
from pincite.model.errors import InputError

TODAY = date(2026, 6, 1)


def read(question):
    """Each condition as "[not] [opposed] QUESTION [BOUND]"."""
    (sieve,) = Filter.of([question], TODAY).sieves
    marks = (("not " * own.negated + "opposed " * (own.wants == ("no",)), own) for own in sieve.conditions)
    shown = (f"{mark}{own.asked}{f' {own.bound.text}' if own.bound else ''}" for mark, own in marks)
    return (" OR " if sieve.either else " AND ").join(shown)


@pytest.mark.parametrize(
    ("question", "conditions"),
    [
        ("Which contracts have a parking clause?", "Does the contract have a parking clause?"),
        ("Which of these 2,000 leases can be sublet?", "Can the lease be sublet?"),
        ("How many agreements can we end early?", "Can we end early?"),
        ("In which contracts does the buyer pay for freight?", "Does the buyer pay for freight?"),
        ("Find the contracts governed by Ohio law.", "Is the contract governed by Ohio law?"),
        ("Do any of these restrict pets?", "Does the contract restrict pets?"),
        ("If we move, which leases can be sublet?", "Can the lease be sublet if we move?"),
        ("We are moving. Which leases allow pets?", "Does the lease allow pets?"),
        ("Any contracts with a parking clause?", "Does the contract have a parking clause?"),
        ("Which of our landlords allow pets?", "Does a party allow pets?"),
        ("Which allow pets?", "Does the contract allow pets?"),
        ("Which contract allows pets?", "Does the contract allow pets?"),
        ("Which contracts have no cap?", "not Does the contract have any cap?"),
        ("Which of them don't let us sublet?", "not Does the contract let us sublet?"),
        ("Which contracts aren't exclusive?", "not Is the contract exclusive?"),
        ("Which documents are silent on pets?", "not Does the document mention pets?"),
        ("Which contracts can't be renewed?", "opposed Can the contract be renewed?"),
        ("Which contracts expire before 2027?", "When does the contract expire? before 2027"),
        ("Which contracts have a cap over USD 1M?", "How much is the cap? over USD 1M"),
        ("Which contracts have no more than 9 days to pay?", "How long is there to pay? no more than 9 days"),
        ("Show me contracts where the term is 3 years or more", "How long is the term? 3 years or more"),
        ("Which documents mention $500?", "Does the document mention $500?"),
        ("Which ones end if we merge or are bought?", "Does the contract end if we merge or are bought?"),
        ("Which contracts limit or bar subletting?", "Does the contract limit or bar subletting?"),
        (
            "Which contracts allow pets but have no deposit?",
            "Does the contract allow pets? AND not Does the contract have any deposit?",
        ),
        (
            "Which contracts have a term over 3 years or a royalty above 5%?",
            "How long is the term? over 3 years OR What percentage is the royalty? above 5%",
        ),
        ("Dig out the leases that let us keep bees", "Does the lease let us keep bees?"),
        ("Where are we allowed to keep bees?", "Are we allowed to keep bees?"),
        ("Where does one side get to audit the other's garden?", "Does one side get to audit the other's garden?"),
        ("Which leases are subject to the laws of Fiji?", "Is the lease subject to the laws of Fiji?"),
        ("Which leases run past 2030?", "When does the lease run? past 2030"),
        ("Who has a parking space?", "Does a party have a parking space?"),
        ("Is parking free under any of the leases?", "Is parking free?"),
        ("Can we end any leases without cause?", "Can we end the lease without cause?"),
        ("leases where there is no lift", "not Is there any lift?"),
        ("Contracts under which the tenant can't sublet", "opposed Can the tenant sublet?"),
        ("A parking clause: which contracts don't have one?", "not Does the contract have a parking clause?"),
        ("Parking rights across all leases", "Does the lease have parking rights?"),
        ("We get bought. Which leases end?", "Does the lease end if we get bought?"),
        ("wihch agreemnts allow pets", "Does the contract allow pets?"),
        ("Which contracts list our contacts?", "Does the contract list our contacts?"),
        ("In which leases can notice be given by fax?", "Can notice be given by fax?"),
        ("Which leases impose rent controls?", "Does the lease impose rent controls?"),
        ("哪些合同金额超过100万元？", "金额是多少钱？ 超过100万元"),
        ("车位条款，哪几份合同没有？", "not 有车位条款吗？"),
        ("帮我把允许养宠物的合同挑出来", "允许养宠物吗？"),
        ("哪些合同质保期少于两年？", "质保期是多久？ 少于两年"),
        ("哪些项目的预算超过500万", "预算是多少钱？ 超过500万"),
        ("质保期不少于2年且没有保密条款的合同有几份？", "质保期是多久？ 不少于2年 AND not 有保密条款吗？"),
        ("这些合同中，哪些不能转让？", "opposed 可以转让吗？"),
        ("列出所有未约定仲裁的合同", "not 约定仲裁吗？"),
        ("哪些合同有不可抗力条款", "有不可抗力条款吗？"),
    ],
)
def test_each_document_is_asked_the_positive_question(question, conditions):
    assert filter_of(question, 5) and read(question) == conditions


@pytest.mark.parametrize(
    "question",
    [
        "Which contract has the highest fee?",
        "Which lease has the largest deposit?",
        "Which contracts differ from the template?",
        "Which documents must the bidder submit?",
        "Which party files the tax return?",
        "Which law governs these contracts?",
        "What contract terms apply to late payment?",
        "Which agreements does this replace?",
        "How many contracts are there?",
        "How many days does the contract allow?",
        "哪些文件需要盖章",
        "哪些合同条款对乙方不利",
        "哪份合同的金额最高",
        "验收后多少天内退还合同押金",
        "哪些情况合同可以解除",
    ],
)
def test_other_questions_are_left_to_the_reader(question):
    assert filter_of(question, 5) is None


@pytest.mark.parametrize("question", ["Who owns the drawings?", "路灯坏了归谁修？"])
def test_who_is_a_look_up_in_a_contract_with_its_amendments(question):
    assert filter_of(question, 3) is None


@pytest.mark.parametrize("question", ["Can we keep bees?", "parking rights", "可以养宠物吗？"])
def test_yes_or_no_and_a_bare_subject_are_put_to_each_of_many_documents(question):
    assert filter_of(question, 40) and not filter_of(question, 5)


@pytest.mark.parametrize(
    "question", ["Does the Elm Street lease allow bees?", "榆林项目可以分包吗？", "What is the rent?"]
)
def test_a_look_up_stays_one_among_many_documents(question):
    assert filter_of(question, 40) is None


def test_one_document_is_filtered_only_where_the_question_plainly_means_it():
    assert filter_of("Which agreements are replaced?", 1) is None
    assert filter_of("Which of these contracts allow pets?", 1)


@pytest.mark.parametrize(
    ("joined", "code"),
    [
        ("allow pets and have a lift or have a garden", "mixed_conditions"),
        (" and ".join(["allow pets"] * 7), "question_too_long"),
    ],
)
def test_conditions_that_cannot_be_read_are_refused(joined, code):
    with pytest.raises(InputError) as refusal:
        filter_of(f"Which contracts {joined}?", 5)
    assert refusal.value.code == code


def meets(condition, stated):
    (bound,), (value,) = bounds_in(condition, TODAY), find_quantities(fold(stated))
    return bound.is_met_by(value)


@pytest.mark.parametrize(
    ("condition", "stated", "met"),
    [
        ("before 2027", "31 December 2026", True),
        ("before 2027", "1 January 2027", False),
        ("after 2027", "31 December 2027", False),
        ("by 2027", "31 December 2027", True),
        ("in 2027", "March 2027", True),
        ("before 15 March 2027", "March 2027", None),
        ("before 15 March 2027", "03/04/2027", None),
        ("before 2027", "March 5", None),
        ("next year", "2027年5月1日", True),
        ("in the next 90 days", "2026-08-30", True),
        ("in the next 90 days", "2026-08-31", False),
        ("between 2025 and 2026", "2026-12-31", True),
        ("2027年底前", "2027年12月31日", True),
        ("over USD 1M", "$1,000,000", False),
        ("at least USD 1M", "one million dollars", True),
        ("over USD 1M", "EUR 5,000,000", None),
        ("over 1.5 million", "EUR 2,000,000", True),
        ("between $1 and 2 million", "$500,000", False),
        ("100万元以上", "人民币壹佰万元整", True),
        ("少于两年", "18个月", True),
        ("少于两年", "24个月", False),
        ("不少于两年", "24个月", True),
        ("30天内", "30日", True),
        ("在1到3年之间", "24个月", True),
        ("between 2 and 5 years", "18 months", False),
        ("at least one month", "30 days", None),
        ("under 3 months", "60 days", True),
        ("over 14 days", "10 business days", None),
        ("over 40 days", "30 to 45 days", None),
        ("over 40 days", "thirty (60) days", None),
        ("above 5%", "6‰", False),
        ("above 5%", "$100", None),
    ],
)
def test_a_value_meets_a_bound_or_not_and_what_is_open_stays_open(condition, stated, met):
    assert meets(condition, stated) is met


@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["{} days", "${}", "{}%", "{}个月"]))
def test_opposite_bounds_part_all_values(limit, value, unit):
    bound, stated = unit.format(limit), unit.format(value)
    assert (meets(f"under {bound}", stated), meets(f"at least {bound}", stated)) == (value < limit, value >= limit)
    assert (meets(f"over {bound}", stated), meets(f"{bound} or less", stated)) == (value > limit, value <= limit)


_PIECES = "have no and or not over 5 years $ 2027 between to - 少于 且 的 , can't § \\1"


@given(st.lists(st.sampled_from(_PIECES.split()), max_size=8))
def test_any_condition_is_read_or_refused(words):
    try:
        wanted = filter_of(f"Which contracts {' '.join(words)}?", 5)
    except InputError:
        return
    assert wanted is None or all(own.asked for sieve in wanted.sieves for own in sieve.conditions)
