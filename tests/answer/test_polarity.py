"""The cues alone, with no model."""

import pytest

from pincite.answer.readers.polarity import cue_signals
from pincite.backends import fitted
from pincite.router.query.understanding import understand
from pincite.router.route import Evidence


@pytest.mark.parametrize(
    ("question", "sentence", "yes"),
    [
        ("Can we park vans in the yard?", "Tenant may park vans in the yard, but shall not store fuel there.", True),
        ("Can we store fuel there?", "Tenant may park vans in the yard, but shall not store fuel there.", False),
        ("Can we keep goats?", "Tenant shall not keep pigs, hens, goats or bees.", False),
        ("Must we insure the shed?", "Tenant shall insure the shed for not less than its full value.", True),
        ("能在库内充电吗？", "乙方可以在库外停车，不得在库内充电。", False),
        ("能在库外停车吗？", "乙方可以在库外停车，不得在库内充电。", True),
    ],
)
def test_a_denial_counts_in_the_limb_that_speaks_of_the_question(desk, question, sentence, yes):
    (document,) = desk.questions.shards.open([desk.add(sentence)])
    found = Evidence(document, next(document.sentences(0)))
    assert (fitted.logit("yes_by_cues", cue_signals(understand(question, [document]), found)) > 0) == yes


@pytest.mark.model
def test_a_sentence_that_leaves_the_question_open_says_neither_yes_nor_no(reading_desk):
    answer = reading_desk.ask(
        "允许分包吗？", "1、关于分包：本项目是否允许中标人将部分工作分包，以采购人的书面答复为准。\n"
    )
    assert answer.value is None
