import pytest

from pincite.router.query.parts import parts_of


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("How long is the warranty and what is the late fee?", ["How long is the warranty", "what is the late fee?"]),
        ("Who signs? When is rent due?", ["Who signs?", "When is rent due?"]),
        ("How much is the deposit, and when is it due?", ["How much is the deposit", "deposit: when is it due?"]),
        ("质保期多久，违约金怎么算？", ["质保期多久", "违约金怎么算？"]),
        ("投标保证金是多少？什么时候退？", ["投标保证金是多少？", "投标保证金什么时候退？"]),
        ("面积和租金分别是多少？", ["面积是多少？", "租金是多少？"]),
        ("工期和质保期分别是多久？", ["工期是多久？", "质保期是多久？"]),
    ],
)
def test_each_part_is_made_to_stand_alone(question, parts):
    assert [alone for _, alone in parts_of(question)] == parts


@pytest.mark.parametrize(
    "question",
    [
        "Who pays for shipping and insurance?",
        "If we are late, how much do we owe?",
        "如果晚交10天，要赔多少？",
        "不管什么原因迟到，要赔多少？",
        "Is liability capped? This includes any limit on time.",
        "Can we assign, sublet, and license the premises?",
        "What is the fee on $1,000,000?",
    ],
)
def test_one_question_stays_whole(question):
    assert parts_of(question) == []
