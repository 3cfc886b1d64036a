"""Is a reading right, as its label tells?"""

from collections.abc import Sequence
from math import isclose

from pincite.answer.calculation import Computed, compute
from pincite.answer.operands import Operand, asked_operands, stated_operands
from pincite.answer.readers.reading import Reading
from pincite.answer.values import Stated, as_written
from pincite.language.folding import fold
from pincite.model.document import Span
from pincite.router.route import Evidence
from pincite.shards.document import OpenDocument
from training.corpus import Example

_WHOLE_LIST, _SHORT_VALUE = 0.8, 40


def outcome(example: Example, document: OpenDocument, reading: Reading) -> str:
    if not example.evidence:
        return "silent"
    return "right" if reading.trail.outcome == "found" and _is_right(example, document, reading) else "wrong"


def _is_right(example: Example, document: OpenDocument, reading: Reading) -> bool:
    cited = [*reading.trail.evidence, *reading.trail.hops]
    if example.form == "calculation":
        return bool(reading.computed and is_result(example, document, reading.computed))
    if example.form == "list":
        return max(_found(group, cited[: 3 * len(group) + 3]) for group in example.evidence) >= _WHOLE_LIST
    if reading.computed or (None not in (reading.yes, example.yes) and reading.yes != example.yes):
        return False
    wanted = _wanted(example, document)
    if reading.stated and wanted and wanted in _letters(" ".join(_words(document, example))):
        if is_value(example, document, reading.stated):
            return True
        if len(wanted) <= _SHORT_VALUE:
            return False
    # The labels give every sentence of a clause; its first is enough to start reading from.
    first = cited if reading.list_is_whole is not None and example.source == "topic" else cited[:3]
    return any(_found(group, first[: len(group) + 1]) >= 0.5 for group in example.evidence) or (
        example.source == "topic" and _found(example.evidence[0], first) > 0
    )


def is_value(example: Example, document: OpenDocument, stated: Stated) -> bool:
    said, wanted = _letters(stated.value.text), _wanted(example, document)
    return bool(said and wanted) and (wanted in said or (said in wanted and 3 * len(said) >= len(wanted)))


def _wanted(example: Example, document: OpenDocument) -> str:
    return _letters(document.parse.text[slice(*example.values[0])] if example.values else example.gold or "")


def is_result(example: Example, document: OpenDocument, computed: Computed) -> bool:
    wanted, got = expected_result(example, document), computed.value.normal
    if isinstance(wanted, str) or isinstance(got, str) or wanted is None:
        return wanted == got
    return isclose(got, wanted, rel_tol=0.005)


def expected_result(example: Example, document: OpenDocument) -> float | str | None:
    if example.gold:
        found = asked_operands(example.gold.partition("（")[0])[:1]
        return next((own.quantity.shown() if own.kind == "date" else _as_written(own) for own in found), None)
    operands = []
    for label in example.operands:
        if isinstance(label, str):
            at = max(0, fold(example.question).find(fold(label)))
            found = [own for own in asked_operands(example.question) if at < own.quantity.end] or asked_operands(label)
        else:
            stated = (own for s in document.sentences(*label) for own in stated_operands(Evidence(document, s)))
            found = [own for own in stated if own.span[0] < label[1] and label[0] < own.span[1]]
        if not found:
            return None
        operands.append(found[0])
    computed = compute(example.operation, operands, False) if example.operation else None
    return computed.value.normal if computed else None


def _as_written(operand: Operand) -> float:
    return float(as_written(operand.quantity, operand.text)[0])


def _found(spans: Sequence[Span], cited: Sequence[Evidence]) -> float:
    repeated = {found.sentence.folded for found in cited}
    sentences = (cited[0].document.sentences(*span) for span in spans)
    return sum(any(sentence.folded in repeated for sentence in own) for own in sentences) / len(spans)


def _words(document: OpenDocument, example: Example) -> list[str]:
    return [document.parse.text[slice(*span)] for group in example.evidence for span in group]


def _letters(text: str) -> str:
    return "".join(char for char in fold(text) if char.isalnum() or char in "%‰")
