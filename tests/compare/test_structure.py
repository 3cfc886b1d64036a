import textwrap
from dataclasses import replace

import pytest

from pincite.model.document import Note, Page
from pincite.pipeline.operations.compare import compare_one
from pincite.store.files.parse_file import encode_parse, parse_key
from tests.asking import CONTRACT, EXAMPLES, TENDER, document, table
from tests.compare.versions import CLAUSES, RETURNED, changes, compared, edits, outline

BODIES = [clause[4:] for clause in CLAUSES]


def test_the_example_contract_against_its_returned_version(desk):
    found = compared(desk, CONTRACT, RETURNED).changes
    substantive = [edits(change) for change in found if change.nature == "substantive" and change.old and change.new]
    assert substantive == [
        [("", "not")],
        [("thirty (30) days", "forty-five (45) days")],
        [("shall", "may")],
        [("USD 95", "USD 120")],
    ]
    assert [change.kind for change in found if not (change.old and change.new)] == [*["removed"] * 2, *["added"] * 3]
    assert [change.nature for change in found if change.nature != "substantive"] == ["wording", *["numbering"] * 2]
    assert all(cited.boxes for change in found for cited in (change.old, change.new) if cited)


@pytest.mark.parametrize("printed", [CONTRACT, TENDER])
def test_the_file_format_is_no_change(desk, printed):
    source = (EXAMPLES / "sources" / f"{printed.stem}.md").read_text(encoding="utf-8")
    assert compared(desk, source, printed).changes == ()


def test_line_breaks_and_page_numbers_are_no_change(desk):
    text = " ".join(BODIES * 2)
    wide, narrow = (textwrap.wrap(text, width) for width in (200, 31))
    narrow.insert(9, "\n- 2 -\n")
    assert compared(desk, desk.add("\n".join(wide), "a.txt"), desk.add("\n".join(narrow), "b.txt")).changes == ()


def test_a_removal_renumbers_later_clauses_and_the_references_to_them(desk):
    new = [f"1.{n} {body}".replace("Section 1.3", "Section 1.2") for n, body in enumerate([BODIES[0], *BODIES[2:]], 1)]
    found = changes(desk, CLAUSES, new)
    assert outline(found) == [("removed", "substantive"), *[("renumbered", "numbering")] * 4]
    assert edits(found[2]) == [("1.4", "1.3"), ("Section 1.3", "Section 1.2")]


def test_chinese_references_follow_their_articles(desk):
    bodies = ["乙方应按期交付全部货物并提供合格证明。", "甲方验收合格后支付全部货款。", "违反第{}条的，应支付违约金。"]
    old = [f"第{n}条 {body.format('二')}" for n, body in zip("一二三", bodies, strict=True)]
    new = [f"第{n}条 {body.format('三')}" for n, body in zip("一二三四", ["双方互负保密义务。", *bodies], strict=True)]
    assert outline(changes(desk, old, new)) == [("added", "substantive"), *[("renumbered", "numbering")] * 3]


def test_a_moved_clause_is_one_change_and_may_have_edits(desk):
    assert outline(changes(desk, BODIES, [*BODIES[1:], BODIES[0]])) == [("moved", "numbering")]
    [change] = changes(desk, BODIES, [*BODIES[1:], BODIES[0].replace("shall", "may")])
    assert (change.kind, change.nature, edits(change)) == ("moved", "substantive", [("shall", "may")])


def test_a_duty_moved_to_the_other_party_is_substantive(desk):
    ours = ["1. The Supplier shall:", "(a) pay all customs duties and taxes;", "(b) pack the Goods for sea."]
    theirs = ["2. The Customer shall:", "(a) open a letter of credit in time;", "(b) name the vessel and the port;"]
    new = [ours[0], "(a)" + ours[2][3:], *theirs, "(c)" + ours[1][3:]]
    [moved] = [change for change in changes(desk, [*ours, *theirs], new) if change.kind == "moved"]
    assert (moved.nature, [note.code for note in moved.notes]) == ("substantive", ["moved_context"])


def test_values_exchanged_between_like_clauses_are_substantive(desk):
    def terms(goods, services):
        due = "Each invoice under this part is payable within {} days of its date."
        return ["# Goods", due.format(goods), "# Services", due.format(services)]

    assert "substantive" in [change.nature for change in changes(desk, terms(30, 60), terms(60, 30))]


def test_splits_and_merges_cite_all_their_parts(desk):
    parts = ["1.2 Risk passes to the Customer when unloading is complete.", "Title passes on payment in full."]
    divided = [CLAUSES[0], *parts, *CLAUSES[2:]]
    [split], [merged] = changes(desk, CLAUSES, divided), changes(desk, divided, CLAUSES)
    assert outline((split, merged)) == [("split", "wording"), ("merged", "wording")]
    assert split.new.cited_text == merged.old.cited_text == "\n".join(parts)
    divided[2] = "Title passes on payment in part."
    [split] = changes(desk, CLAUSES, divided)
    assert (split.kind, split.nature, edits(split)) == ("split", "substantive", [("full", "part")])


def test_rows_are_aligned_by_their_keys(desk):
    old = table("No.|Item|Price", "1|Sensor|USD 95", "2|Gateway|USD 400", "3|Battery|USD 5")
    new = table("No.|Item|Price", "1|Cable|USD 95", "2|Sensor|USD 120", "3|Gateway|USD 400", "4|Battery|USD 5")
    found = changes(desk, [old], [new])
    assert outline(found) == [("added", "substantive"), ("modified", "substantive"), *[("renumbered", "numbering")] * 2]
    assert edits(found[1]) == [("1", "2"), ("USD 95", "USD 120")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("Task|Supplier|Customer", "Insurance|X| "), ("Task|Supplier|Customer", "Insurance| |X")),
        (("Service|Basic|Gold", "Backups|●|●"), ("Service|Basic|Gold", "Backups|-|●")),
        (("Years|Discount", "1|five", "2|nine"), ("Years|Discount", "1|five", "3|nine")),
    ],
)
def test_a_mark_in_another_column_and_a_first_column_of_values_are_substantive(desk, old, new):
    assert {change.nature for change in changes(desk, [table(*old)], [table(*new)])} == {"substantive"}


def reread(desk, ref, **fields):
    """The document as if its parse had come out otherwise."""
    parse = replace(desk.questions.shards.open([ref])[0].parse, **fields)
    desk.blobs.write(parse_key(ref.tenant, ref.parse_id[::-1]), encode_parse(parse))
    return replace(ref, parse_id=ref.parse_id[::-1])


def test_a_possible_ocr_error_and_an_unread_page_say_so(desk):
    scan = desk.add(document(*CLAUSES[:-1]).replace("5 business", "6 business"), "scan.md")
    unread = Note("page_unread", "Page 2 could not be read.", 2)
    scan = reread(desk, scan, ocr_spans=((0, 300),), warnings=(unread,), pages=(Page(2, 595, 842, "failed"),))
    row = compared(desk, document(*CLAUSES), scan)
    assert [(change.nature, [note.code for note in change.notes]) for change in row.changes] == [
        ("substantive", ["possible_ocr_error"]),
        ("substantive", ["possibly_unread"]),
    ]
    assert [note.message for note in row.notes] == ["scan.md: Page 2 could not be read."]


def test_an_exception_from_progress_stops_the_work(desk):
    def cancel(progress):
        if progress.stage == "compare":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        compare_one(desk.questions, desk.add(CONTRACT), desk.add(RETURNED), cancel)


def test_a_renumbered_table_does_not_excuse_a_changed_reference(desk):
    rows, reference = ["Sensors and cables|USD 95", "Gateway|USD 400"], "The price is due as Section {} says."
    old = [reference.format(1), table("No.|Item|Price", f"1|{rows[0]}", f"2|{rows[1]}")]
    new = [reference.format(2), table("No.|Item|Price", "1|Mast|USD 7", f"2|{rows[0]}", f"3|{rows[1]}")]
    assert outline(changes(desk, old, new))[0] == ("modified", "substantive")


def test_clauses_run_into_one_paragraph_are_renumbered_with_their_references(desk):
    text = "The parties agree. {0}.1 Goods are sold as seen. {0}.2 Prices are fixed."
    old, new = ([text.format(n), f"Nothing here limits Section {n}.2 at all."] for n in (4, 5))
    assert outline(changes(desk, old, new)) == [("modified", "numbering")] * 2


def test_a_list_within_a_sentence_may_be_relabelled(desk):
    text = "The Supplier shall ({}) pack the Goods and ({}) insure them."
    assert outline(changes(desk, [text.format("a", "b")], [text.format("i", "ii")])) == [("modified", "numbering")]


def test_a_clause_after_a_gap_in_the_numbers_may_be_renumbered(desk):
    old, new = ([*CLAUSES, f"1.{n} Each party insures its own staff.", "2.1 Prices are fixed."] for n in (8, 9))
    assert outline(changes(desk, old, new)) == [("renumbered", "numbering")]


def test_capitals_and_blanks_that_printing_adds_are_no_change(desk):
    printed = desk.add(f"TERMS OF SALE\n\n{BODIES[0]}\n\nSigned: ________", "printed.txt")
    assert compared(desk, document("# Terms of Sale", BODIES[0], "Signed:"), printed).changes == ()


def test_a_page_foot_that_only_one_parse_recognised_is_no_change(desk):
    halves = ["# Terms", "The Supplier shall deliver the Goods to", "Page 2 of 9", "The Depot named in the order."]
    printed = desk.add(f"Terms\n\n{halves[1]} {halves[3]}\n\n{halves[2]}", "printed.txt")
    assert compared(desk, document(*halves), printed).changes == ()
