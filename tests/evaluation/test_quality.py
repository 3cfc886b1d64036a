import pytest

from pincite.evaluation.grading import grade
from pincite.evaluation.quality import Share, quality_of
from pincite.evaluation.question_set import Gold, Question
from pincite.model.answer import Answer, Calculation, Citation, Value

FEE, CAP = "The late fee is 5% of the price.", "Discounts are capped at 15% in any year."
ITEMS = [f"{word} is missing" for word in ("bond", "signature", "price", "licence", "affidavit")]
SUM = Calculation(expression="5% × 100", citations=(1,))


def asks(*quotes, **fields):
    return Question("?", [], evidence=[Gold(quote=quote) for quote in quotes], **fields)


def says(*quotes, value=None, status="answered", **fields):
    place = dict.fromkeys(("document", "document_id", "parse_id", "shard_id"), "") | {"start": 0, "end": 0}
    citations = tuple(Citation(cited_text=quote, section_path=(), **place) for quote in quotes)
    value = value and Value(kind=value[0], text=value[1], normal=value[2])
    text = " ".join([value.text if value else "", *quotes])
    return Answer(question="?", status=status, answer=text, citations=citations, value=value, **fields)


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (asks(FEE, answer="5%"), says(FEE, value=("percent", "5%", 5)), "right"),
        (asks(FEE, answer="5%"), says("It is 5 %, as agreed."), "right"),
        (asks(FEE, answer="5%"), says(CAP), "wrong"),
        (asks(FEE, answer="5%"), says("It is 0.5% or 5‰."), "wrong"),
        (asks(FEE, answer="5%"), says(FEE, CAP, value=("percent", "15%", 15)), "wrong"),
        (asks(FEE), says(*[CAP] * 12, FEE), "wrong"),
        (asks(FEE, CAP), says(FEE), "partly"),
        (asks(FEE, answer="No"), says(FEE), "right"),
        (asks(FEE, answer=False), says(FEE, value=("yes_no", "Yes", "yes")), "wrong"),
        (asks(*ITEMS, kind="list"), says(*ITEMS[:4]), "right"),
        (asks(*ITEMS, kind="list"), says(*ITEMS[:3]), "partly"),
        (asks(*ITEMS, kind="list"), says(*ITEMS[:2]), "wrong"),
        (asks(FEE, kind="calculation", answer="16.5万元"), says(FEE, value=("money", "", 165_000)), "right"),
        (asks(FEE, kind="calculation", answer="3 May 2031"), says(FEE, value=("date", "", "2031-05-03")), "right"),
        (asks(FEE, kind="calculation", answer=50), says(FEE), "partly"),
        (asks(FEE, kind="calculation", answer=50), says(FEE, value=("money", "5", 5), calculation=SUM), "wrong"),
        (asks(FEE, CAP, verdict="conflict"), says(FEE, CAP, verdict="conflict"), "right"),
        (asks(FEE, CAP, verdict="conflict"), says(FEE, CAP, verdict="overridden"), "partly"),
        (asks(FEE, CAP, verdict="conflict"), says(FEE, CAP, verdict="consistent"), "wrong"),
        (asks(FEE, answer={"any": "thing"}), says(FEE), "right"),
    ],
)
def test_an_answer_is_graded_as_its_reader_would(question, answer, expected):
    assert grade(question, answer) == expected


def test_only_an_unwarned_wrong_answer_misleads_and_only_a_true_refusal_is_right():
    declined = says(status="not_found")
    answerable = [says(FEE), says(CAP), says(CAP, status="needs_review"), declined, None]
    quality = quality_of(
        [*((asks(FEE), a) for a in answerable), *((asks(), a) for a in (declined, declined, says(CAP)))]
    )
    assert (quality.right, quality.misleading, quality.declined) == (Share(0.375, 8), Share(0.25, 8), Share(0.375, 8))
    assert (quality.declined_answerable, quality.declined_unanswerable) == (Share(0.2, 5), Share(0.6667, 3))
    assert quality.calibration_error == Share(None, 0)


def test_calibration_compares_each_band_with_its_share_of_right_answers():
    unsure = [says(quote, status="needs_review", confidence=0.5) for quote in (FEE, CAP)]
    too_sure = [says(quote, confidence=1.0) for quote in (FEE, CAP)]
    assert quality_of([(asks(FEE), answer) for answer in unsure]).calibration_error == Share(0, 2)
    assert quality_of([(asks(FEE), answer) for answer in unsure + too_sure]).calibration_error == Share(0.25, 4)
