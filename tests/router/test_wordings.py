import pytest

from pincite.language.folding import fold
from pincite.router.query.comparing import asks_to_compare, narrowed_to_subject
from pincite.router.query.spelling import mend


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("具体是哪家", "具体事项由双方商定，具体事宜另议，具体事由另行通知。"),
        ("雇主险的最低保额", "最低报价者得满分，申报额度另定。"),
    ],
)
def test_a_question_without_a_slip_is_left_alone(desk, question, text):
    assert mend(question, desk.questions.shards.open([desk.add(text)])) == question


@pytest.mark.model
def test_a_month_is_no_slip_for_a_word_that_steers(reading_desk):
    opened = reading_desk.questions.shards.open([reading_desk.add("Rent is due monthly.")])
    assert mend("is rent due in march, and does it mach", opened) == "is rent due in march, and does it match"


@pytest.mark.parametrize(
    ("question", "compares"),
    [
        ("Can I rely on the summary for the cleaning fee?", True),
        ("Has the parking charge been carried over faithfully into Schedule 4?", True),
        ("摘要里的停车费跟正文是一个说法吗", True),
        ("What does Schedule 4 say about the cleaning fee?", False),
        ("Can we rely on the supplier's drawings?", False),
        ("停车费由谁承担？", False),
    ],
)
def test_a_comparison_is_told_in_any_words(question, compares):
    assert asks_to_compare(fold(question)) == compares


def test_the_asking_is_left_out_of_the_subject():
    question = "can i rely on the summary for the cleaning fee?"
    assert narrowed_to_subject(question, question).removeprefix("the ") == "cleaning fee"
