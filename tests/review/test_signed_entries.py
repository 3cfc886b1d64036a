"""Which entry of a later result a sign-off belongs to."""

from dataclasses import replace
from datetime import UTC, datetime

from pincite import Answer, Check, Citation, Finding, Grid, GridRow, SignOff, Value
from pincite.model.review import Review, ReviewResult, ReviewRow
from pincite.pipeline.signing.entries import entries_of, with_sign_offs


def cite(words, start=0):
    place = {"document": "a", "document_id": "a", "parse_id": f"p{start}", "shard_id": "", "section_path": ()}
    return Citation(**place, cited_text=words, start=start, end=start + len(words))


def carried(earlier, address, later):
    made = {"value": None, "citations": (), "note": "", "by": "", "actor": "local", "at": datetime.now(UTC)}
    stored = {
        subject: SignOff(decision="confirmed", signed=entry.says, **made)
        for subject, entry in entries_of(earlier, ["a"]).items()
        if entry.address == address
    }
    return with_sign_offs(later, ["a"], stored)


def test_a_sign_off_is_outdated_by_another_value_or_quote_and_by_nothing_else():
    value = Value(kind="duration", text="45 days", normal=45, unit="day")
    answer = Answer(question="When?", status="answered", answer="45 days", value=value, citations=(cite("In 45 days"),))

    def grid(**changes):
        return Grid(
            questions=("When?",), rows=(GridRow(document="a", document_id="a", answers=(replace(answer, **changes),)),)
        )

    def outdated(**changes):
        return carried(grid(), "1-1", grid(**changes)).rows[0].answers[0].sign_off.outdated

    assert not outdated(
        answer="Forty-five days", confidence=0.5, status="needs_review", citations=(cite("In 45 days", 9),)
    )
    assert outdated(value=replace(value, unit="working_day")) and outdated(citations=(cite("Not in 45 days"),))
    assert outdated(status="not_found") and outdated(verdict="conflict")


def test_findings_on_the_same_words_are_told_apart_when_the_text_moves():
    def check(*starts):
        return Check(
            findings=tuple(Finding(kind="blank", message="Blank", citations=(cite("[●]", at),)) for at in starts)
        )

    later = carried(check(10, 50), "2", check(57, 17))
    assert [bool(finding.sign_off) for finding in later.findings] == [True, False]


def test_a_result_follows_its_requirement_when_the_order_and_outcome_change():
    def review(**outcomes):
        results = tuple(
            ReviewResult(requirement=cite(words), mandatory=True, outcome=each, reason="")
            for words, each in outcomes.items()
        )
        return Review(
            requirements=("t",),
            requirement_ids=("t",),
            rows=(ReviewRow(document="b", document_id="b", results=results),),
        )

    memory, disk = (
        carried(review(disk="missing", memory="met"), "1-1", review(memory="deviates", disk="met")).rows[0].results
    )
    assert memory.sign_off is None and disk.sign_off.outdated and disk.sign_off.signed.value.text == "missing"
