import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.language.claims import as_claim


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Can the Tenant keep a dog?", "the Tenant can keep a dog."),
        ("Does the fee include travel?", "the fee include travel."),
        ("If we are late, must we pay interest?", "If we are late, we must pay interest."),
        ("Who insures the goods?", "someone insures the goods."),
        ("What is the notice period?", "the notice period is something."),
        ("When must we deliver?", "we must deliver at some time."),
        ("How many guards do they send?", "they send some number of guards."),
        ("可不可以转租?", "可以转租。"),
        ("押金退不退", "押金退。"),
        ("价格是否含税?", "价格含税。"),
        ("质保期多久?", "质保期一定时间。"),
        ("迟交货如何处理?", "迟交货按某种方式处理。"),
        ("运费谁出呢", "运费某一方出。"),
    ],
)
def test_a_question_becomes_what_its_answer_would_bear_out(question, claim):
    assert as_claim(question) == claim


@pytest.mark.parametrize("question", ["Can we not renew?", "不续约行不行"])
def test_a_denial_is_kept(question):
    assert any(denial in as_claim(question) for denial in ("not", "不续约"))


@given(st.lists(st.sampled_from([*"不是否吗谁,?\\ ", "what", "is", "the", "can", "'s", "how much"]), max_size=12))
def test_any_words_give_a_sentence(pieces):
    assert as_claim(" ".join(pieces)).endswith((".", "。"))
