import random

import pytest

from pincite.language import lexicon
from pincite.language.everyday import meanings
from pincite.language.folding import fold
from pincite.language.terms import terms


def says(question, text):
    held = set(terms(fold(text)))
    return any(wording <= held for meaning in meanings(fold(question)) for wording in meaning.wordings)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Can they kick us out?", "Lessor may re-enter."),
        ("What if the caterer goes bust?", "upon its insolvency"),
        ("Were they laid off?", "dismissal"),
        ("房东能涨价吗", "每两年递增百分之三"),
        ("有黑名单的能投吗", "未列入失信被执行人"),
    ],
)
def test_everyday_words_lead_to_those_of_documents(question, text):
    assert says(question, text)


def test_the_words_of_a_wording_must_stand_together():
    assert says("Is there a break fee?", "a termination fee applies")
    assert not says("Is there a break fee?", "on termination, any licence fee")


def test_a_phrase_inside_a_longer_one_means_nothing_of_its_own():
    assert says("饭", "提供工作餐")
    assert not says("做饭的", "提供工作餐")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_listed_phrase_is_found_in_a_question(language):
    lines = (lexicon.DATA / f"everyday_{language}.txt").read_text(encoding="utf-8").splitlines()
    phrases = [phrase for line in lines if line and line[0] != "#" for phrase in line.split(" > ")[0].split(", ")]
    assert [phrase for phrase in phrases if not meanings(fold(f"{phrase}吗"))] == []


def test_any_question_is_read():
    chance = random.Random(0)
    for _ in range(300):
        question = "".join(
            chance.choices(["go", " ", "the", "解", "约", "%", "é", "9", "out", "吗"], k=chance.randrange(12))
        )
        assert all(all(meaning.wordings) for meaning in meanings(fold(question)))
