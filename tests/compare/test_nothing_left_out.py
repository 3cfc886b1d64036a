"""Whatever is done to a document, the reported edits turn the one text into the other."""

import random

import pytest

from pincite.language.folding import fold
from pincite.reports.redline import redline
from tests.asking import document, table
from tests.compare.versions import CLAUSES, added, compared

ENGLISH = "the Buyer shall will not pay 30 45 days thirty (30) 1.5% $ Section 1.2 (a) (ii) , . ; “ ” - ★ ﬁne"
CHINESE = "甲方 乙方 应 应当 不得 支付 三十日 第二条 ， 。 （一） 的 𠮷"
WORDS = [*ENGLISH.split(), *CHINESE.split()]
BLOCKS = [*CLAUSES, "# Fees", "第二条 乙方应在三十日内交付。甲方应及时验收。", "Name:", "Name:", "(a) on demand;"]


def mutated(blocks, chance):
    blocks = list(blocks)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(blocks) - 1)
        cut, words = chance.randrange(2, len(blocks[at]) + 3), chance.choices(WORDS, k=chance.randint(1, 4))
        match chance.randrange(6):
            case 0:
                blocks.insert(chance.randrange(len(blocks)), blocks.pop(at))
            case 1:
                blocks[at : at + 1] = [blocks[at][:cut], blocks[at][cut:]]
            case 2:
                blocks[at : at + 2] = [" ".join(blocks[at : at + 2])]
            case 3:
                blocks[at : at + chance.randint(0, 1)] = [" ".join(words)] * chance.randint(0, 2)
            case _:
                blocks[at] = (
                    blocks[at][:cut] + chance.choice(["", " "]).join(words) + blocks[at][cut + chance.randint(0, 9) :]
                )
    rows = [f"{n}|{chance.choice(WORDS)}|{chance.choice(WORDS[:8])}" for n in range(1, chance.randint(2, 5))]
    return document(*blocks, table("No.|Item|Price", *rows))


def body(parse):
    return visible("".join(section.text_content for section in parse.sections if section.section_type != "furniture"))


def visible(text):
    return "".join(fold(text).replace("ﬁ", "fi").split())


@pytest.mark.parametrize("seed", range(8))
def test_the_edits_turn_one_text_into_the_other(desk, seed):
    chance = random.Random(seed)
    refs = [added(desk, mutated(BLOCKS, chance), f"{name}.md") for name in "abcde"]
    for old, new in ((a, b) for a in refs for b in refs):
        base, other = (desk.questions.shards.open([ref])[0].parse for ref in (old, new))
        changes = compared(desk, old, new).changes
        for edit in (edit for change in changes for edit in change.edits):
            assert (edit.old, edit.new) == (base.text[slice(*edit.old_span)], other.text[slice(*edit.new_span)])
        pieces = redline(base, changes)
        assert visible("".join(piece.text for piece in pieces if piece.action != "insert")) == body(base)
        assert visible("".join(piece.text for piece in pieces if piece.action != "delete")) == body(other)
        assert old is not new or not changes
