"""Is an answer right, as the person who asked would see it? Its status plays no part here."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from math import isclose
from typing import Literal

from pincite.evaluation.overlap import letters, recall
from pincite.evaluation.question_set import Gold, Question
from pincite.language.folding import has_han
from pincite.model.answer import Answer

Grade = Literal["right", "partly", "wrong"]  # `partly` is true as far as it goes

_OPENING_OF_ANSWER, _LONGEST_VALUE = 200, 40
_DATE_FORMS = ("%Y-%m-%d", "%Y年%m月%d日", "%B %d, %Y", "%d %B %Y")
_SCALES = {"亿": 1e8, "万": 1e4, "billion": 1e9, "million": 1e6}


def grade(question: Question, answer: Answer) -> Grade:
    if not question.quoted:
        return "wrong"
    quotes = [citation.cited_text for citation in answer.citations]
    if question.kind == "list" and not question.verdict:
        share = _count_cited(question.quoted, quotes[: 2 * len(question.quoted) + 3]) / len(question.quoted)
        return "right" if share >= 0.8 else "partly" if share >= 0.5 else "wrong"
    cited = _count_cited(question.quoted, _read_first(quotes, len(question.quoted) + 1))
    if question.verdict:
        return _of_verdict(question, answer, quotes, cited)
    if question.expected[:1] in (["yes"], ["no"]):
        says = answer.value.normal if answer.value and answer.value.kind == "yes_no" else None
        return "right" if cited and says in (None, question.expected[0]) else "wrong"
    if question.kind == "calculation" and question.expected:
        if answer.value and _is_result(answer.value.normal, question.expected[0]):
            return "right"
        return "partly" if cited and not answer.calculation else "wrong"
    return _of_value(question, answer) or ("right" if cited == len(question.quoted) else "partly" if cited else "wrong")


def _count_cited(evidence: list[Gold], quotes: list[str]) -> int:
    return sum(recall([gold], quotes) >= 0.5 for gold in evidence)


def _read_first(quotes: list[str], least: int) -> list[str]:
    """Nobody reads far down the citations: `least` of them, and more only while all are short."""
    room = 150 if any(map(has_han, quotes)) else 450
    while least < len(quotes) and sum(map(len, quotes[: least + 1])) <= room:
        least += 1
    return quotes[:least]


def _of_verdict(question: Question, answer: Answer, quotes: list[str], cited: int) -> Grade:
    if answer.verdict == question.verdict:
        shows_both = _count_cited(question.quoted, quotes[:8]) >= min(2, len(question.quoted))
        return "right" if shows_both else "partly" if cited else "wrong"
    is_harmless = answer.verdict is None or {answer.verdict, question.verdict} == {"conflict", "overridden"}
    return "partly" if is_harmless and cited == len(question.quoted) else "wrong"


def _of_value(question: Question, answer: Answer) -> Grade | None:
    """Only where the expected answer is a few words of the evidence. A right quote does not excuse a wrong value."""
    short = [text for text in question.expected if len(letters(text)) <= _LONGEST_VALUE]
    if not any(_holds(gold.quotes[0], text) for gold in question.quoted for text in short):
        return None
    value = answer.value.text if answer.value and answer.value.kind not in ("yes_no", "list") else None
    if value is not None and not any(_holds(value, text) or _holds(text, value) for text in question.expected):
        return "wrong"
    return "right" if any(_holds(answer.answer[:_OPENING_OF_ANSWER], text) for text in question.expected) else None


def _holds(text: str, value: str) -> bool:
    """Numbers count whole: 15% does not hold 5%, nor 0.5‰ 0.5%."""
    part, whole = _spelled_out(value), _spelled_out(text)
    return bool(part.strip()) and part in whole


def _spelled_out(text: str) -> str:
    """Letters, % and ‰ run together, and each number between spaces of its own."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", unicodedata.normalize("NFKC", text).casefold())
    pieces = re.findall(r"\d+(?:\.\d+)*|[^\W\d_]+|[%‰]", text)
    return "".join(f" {piece} " if piece[0].isdigit() else piece for piece in pieces)


def _is_result(normal: float | str, expected: str) -> bool:
    expected = re.split("[(（]", expected)[0].strip()
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return str(normal).startswith(datetime.strptime(expected, form).date().isoformat())
    number = re.search(r"\d+(?:\.\d+)?", expected.replace(",", ""))
    if number is None or isinstance(normal, str):
        return False
    scale = next((scale for word, scale in _SCALES.items() if word in expected), 1)
    return isclose(normal, float(number[0]) * scale, rel_tol=0.005)
