from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.answer.calculation import compute
from pincite.answer.operands import asked_operands


def result(operation, words):
    computed = compute(operation, asked_operands(words), not words.isascii())
    return computed and (computed.value.kind, computed.value.normal, computed.value.unit, computed.value.text)


@pytest.mark.parametrize(
    ("operation", "words", "expected"),
    [
        ("product", "330万元的5%", ("money", 165000, "CNY", "165,000元")),
        ("product", "20万晚付10天，每日万分之三", ("money", 600, "CNY", "600元")),
        ("product", "$2,500 per month for 2 years", ("money", 60000, "USD", "$60,000")),
        ("product", "$12,000 per year for 6 months", ("money", 6000, "USD", "$6,000")),
        ("product", "$32.50 at 1.5 times", ("money", 48.75, "USD", "$48.75")),
        ("product", "0.5% per week for 21 days", ("percent", 1.5, "%", "1.5%")),
        ("product", "3 renewals of 5 years", ("duration", 15, "year", "15 years")),
        ("sum", "thirteen (13) years and twenty years", ("duration", 33, "year", "33 years")),
        ("sum", "one year and 6 months", ("duration", 18, "month", "18 months")),
        ("sum", "24 months and 3 years", ("duration", 5, "year", "5 years")),
        ("sum", "$400 plus 15%", ("money", 460, "USD", "$460")),
        ("difference", "80万下浮5%", ("money", 760000, "CNY", "760,000元")),
        ("product", "$20 at time and a half", ("money", 30, "USD", "$30")),
        ("product", "three visits at $45", ("money", 135, "USD", "$135")),
        ("quotient", "30分和5分", ("count", 6, None, "6")),
        ("difference", "$584 less $360", ("money", 224, "USD", "$224")),
        ("difference", "March 1, 2024 and February 1, 2024", ("duration", 29, "day", "29 days")),
        ("quotient", "120万元给40人", ("money", 30000, "CNY", "30,000元")),
        ("quotient", "$50 of $200", ("percent", 25, "%", "25%")),
        ("after", "January 31, 2025 plus one month", ("date", "2025-02-28", None, "February 28, 2025")),
        ("before", "2025年10月13日前3个工作日", ("date", "2025-10-08", None, "2025年10月8日")),
    ],
)
def test_code_computes_in_the_operands_units(operation, words, expected):
    assert result(operation, words) == expected


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        ("sum", "$5 and €5"),
        ("sum", "30 days and one month"),
        ("product", "$5 and $6"),
        ("difference", "$5 less $6"),
        ("difference", "$5 less 100%"),
        ("product", "$100 per day for 3 months"),
        ("product", "$100 under Section 12, double-sided"),
        ("after", "March 3 plus 10 days"),
        ("after", "03/04/2026 plus 10 days"),
        ("after", "March 3, 2026 plus 900000 years"),
        ("quotient", "$5 over 0 days"),
    ],
)
def test_what_does_not_fit_gives_no_result(operation, words):
    assert result(operation, words) is None


def test_a_mark_up_is_shown_as_it_was_applied():
    assert compute("sum", asked_operands("$400 and 15%"), False).expression == "$400 × (1 + 15%)"


def test_two_steps_are_shown_and_can_be_worked_again():
    required, made, rate = asked_operands("12 days, 9 days, $50")
    owed = compute("difference", [required, made], False).then("product", rate, False)
    assert (owed.expression, owed.value.normal) == ("(12 days − 9 days) × $50", 150)
    assert owed.again([*asked_operands("14 days"), made, rate], False).value.normal == 250
    assert owed.again([made, required, rate], False) is None


@given(st.dates(date(1990, 1, 1), date(2080, 1, 1)), st.integers(1, 999))
def test_days_move_a_date_as_the_calendar_does(day, days):
    words = f"{day.year}年{day.month}月{day.day}日，{days}天"
    assert result("after", words)[1] == (day + timedelta(days)).isoformat()
    assert result("before", words)[1] == (day - timedelta(days)).isoformat()


@given(st.lists(st.integers(1, 10**9), min_size=2, max_size=4))
def test_sums_of_cents_are_exact(cents):
    words = " and ".join(f"${own // 100:,}.{own % 100:02}" for own in cents)
    assert result("sum", words)[1] == sum(cents) / 100
