"""Which files are checked together, and how the work grows and stops."""

import sys

import pytest

from pincite.model.progress import ignore_progress
from pincite.review.check import check as check_documents
from pincite.review.finders.summaries import restated_terms
from tests.asking import TENDER, document
from tests.compare.versions import added
from tests.review.checking import checked, kinds, notes


def agreement(customer, months, title="Supply Agreement"):
    parties = f"This Agreement is made between Northwind Traders Ltd and {customer}."
    return document(f"# {title}", parties, f"1. The warranty period is {months} months.")


def tender(number, days):
    return document("# 保洁服务项目招标文件", f"项目编号：ZB-2026-{number}", f"投标有效期：{days}天。")


def test_the_example_has_two_conflicts_and_its_override_is_none(desk):
    messages = [finding.message for finding in desk.check(TENDER).findings]
    assert messages == ["“到货款”前后不一致：40% / 35%。", "“验收款”前后不一致：25% / 30%。"]


def test_agreements_with_other_parties_are_checked_apart(desk):
    check = checked(desk, a=agreement("Contoso Inc", 12), b=agreement("Fabrikam LLC", 24))
    assert (kinds(check), len(notes(check, "checked_apart"))) == ([], 1)


def test_agreements_between_the_same_parties_are_one_body(desk):
    check = checked(desk, a=agreement("Contoso Inc", 12), b=agreement("Contoso, Inc.", 24, "Support Agreement"))
    assert (kinds(check), notes(check, "checked_apart")) == (["conflict"], [])


def test_a_schedule_joins_the_agreement_whose_parties_it_names(desk):
    schedule = agreement("Fabrikam LLC", 36, "Schedule 1 Warranties")
    check = checked(desk, a=agreement("Contoso Inc", 12), b=agreement("Fabrikam LLC", 24), c=schedule)
    assert [[each.document for each in finding.citations] for finding in check.findings] == [["b.md", "c.md"]]


def test_an_amendment_is_there_to_differ(desk):
    amendment = agreement("Contoso Inc", 24, "Amendment No. 1") + "\n2. Section 7.2 is deleted.\n"
    assert kinds(checked(desk, a=agreement("Contoso Inc", 12), b=amendment)) == []


@pytest.mark.parametrize(("number", "found"), [("001", ["conflict"]), ("002", [])])
def test_tenders_are_told_apart_by_their_numbers(desk, number, found):
    assert kinds(checked(desk, a=tender("001", 90), b=tender(number, 120))) == found


def clauses(count):
    lines = (
        f"{n // 20 + 1}.{n % 20 + 1} The Supplier shall pay 5% of the price under clause {n // 20 + 1}.{n % 20 + 40}."
        for n in range(count)
    )
    return document(*lines)


def calls(desk, refs):
    desk.check(*refs)  # indexes them
    count = 0

    def counted(*_):
        nonlocal count
        count += 1

    sys.setprofile(counted)
    try:
        desk.check(*refs)
    finally:
        sys.setprofile(None)
    return count


def test_the_work_grows_in_step_with_references_and_documents(desk):
    small, large = (added(desk, clauses(count), f"{count}.md") for count in (40, 200))
    assert calls(desk, [large]) < 6 * calls(desk, [small])
    copies = [added(desk, clauses(20), f"copy{n}.md") for n in range(15)]
    assert calls(desk, copies) < 6 * calls(desk, copies[:3])


def test_an_exception_in_the_progress_callback_stops_it(desk):
    ref, seen = added(desk, clauses(200), "long.md"), []

    def cancel(progress):
        seen.append(progress.stage)
        if seen.count("check") == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        desk.questions.check([ref], cancel)
    assert seen.count("check") == 3


@pytest.mark.parametrize(("heading", "is_read"), [("Summary", False), ("Summary of Key Terms", True)])
def test_a_summary_before_the_preamble_is_read_only_if_it_is_a_sheet_of_terms(desk, heading, is_read):
    body = agreement("Contoso Inc", 24).replace("# ", "## ")
    text = document("Contract library", f"## {heading}", "The warranty lasts one year.", body)
    asked = []
    opened = desk.questions.shards.open([desk.add(text)], ignore_progress)
    check_documents(opened, ignore_progress, [restated_terms], model=lambda: asked.append(True))
    assert bool(asked) == is_read
