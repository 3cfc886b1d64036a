import pytest

from tests.asking import document
from tests.compare.versions import CLAUSES, compared

BODIES = [clause.partition(" ")[2] for clause in CLAUSES]


def numbered(*bodies):
    return document(*(f"1.{n} {body}" for n, body in enumerate(bodies, 1)))


def notes(desk, old, new):
    return [note.message for note in compared(desk, old, new).notes if note.code == "reference_moved"]


def test_an_insertion_leaves_a_reference_pointing_at_its_targets_neighbour(desk):
    (note,) = notes(desk, numbered(*BODIES), numbered("Each order must be given in writing.", *BODIES))
    assert note.startswith("“Section 1.3” in 1.5 is unchanged, but now points at “1.3 Risk passes")
    assert "meant is now “1.4 The Customer shall inspect" in note


def test_a_removed_target(desk):
    (note,) = notes(desk, numbered(*BODIES), numbered(*BODIES[:2], *BODIES[3:]))
    assert note.endswith("The clause that it meant was removed.")
    (note,) = notes(desk, document(*CLAUSES), document(*CLAUSES[:2], *CLAUSES[3:]))
    assert "points at nothing" in note


def test_chinese_articles(desk):
    bodies = ["乙方应按期交付全部货物并提供合格证明。", "甲方验收合格后支付全部货款。", "违反第二条的，应支付违约金。"]
    old, new = (
        document(*(f"第{n}条 {body}" for n, body in zip("一二三四", each, strict=False)))
        for each in (bodies, ["双方互负保密义务。", *bodies])
    )
    (note,) = notes(desk, old, new)
    assert note.startswith("“第二条” in 第四条 is unchanged, but now points at “第二条 乙方应按期交付")


@pytest.mark.parametrize(
    ("before", "after"),
    [("Section 1.3", "Section 1.4"), ("Section 1.3 of the Sale of Goods Act", "Section 1.3 of the Sale of Goods Act")],
)
def test_no_note_for_a_reference_that_followed_or_is_to_a_statute(desk, before, after):
    old, new = ([body.replace("Section 1.3", words) for body in BODIES] for words in (before, after))
    assert notes(desk, numbered(*old), numbered("Each order must be given in writing.", *new)) == []


def test_no_note_where_the_target_was_rewritten_in_place(desk):
    new = numbered(*BODIES[:2], "An independent surveyor examines all consignments on arrival.", *BODIES[3:])
    assert notes(desk, numbered(*BODIES), new) == []
