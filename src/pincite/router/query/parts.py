"""Split a question that asks several things."""

import re

from pincite.language import lexicon
from pincite.language.folding import fold, is_chinese
from pincite.language.patterns import deferred
from pincite.language.terms import word_terms
from pincite.router.query.search import subject_of

_MOST_PARTS = 4
_JOINT = deferred(
    r"(?<=[?;]) ?(?!$)|,(?= ?[^\x00-\x7f])|,? and (?=(?:(?:by|for|to|in) )?(?:how|wh[aeio]\w+|who)\b)|, and "
)
_EACH_OF = deferred(r"(.{2,}?)(?:分别|各)(?=[是为要有多几])(.+)")
_AND = deferred("[和与跟、]|以?及")
_CONDITION = deferred("不[管论]|无论|如果|万一|要是|假如|.*(?:的话|也没|都[没不])")
_REFERS_BACK = deferred(r"\b(?:it|its|that|they|them|this|one)\b|^[它其该这那]")


def parts_of(question: str) -> list[tuple[str, str]]:
    """Each part as it was typed, and as it reads alone. Nothing for a question that asks one thing."""
    folded, parts, start = fold(question), list[str](), 0
    for joint in [*_JOINT.finditer(folded), None]:
        end, after = joint.span() if joint else (len(folded), len(folded))
        last_clause = re.split(r"[,.] |[,。](?!\d)", folded[start:end])[-1]
        asks = any(lexicon.pattern("interrogative").search(words) for words in (folded[start:end], last_clause))
        if asks and not _CONDITION.match(last_clause):
            parts.append(question[start:end].strip())
            start = after
    if start < len(question) and parts:  # a remark after the last question belongs to it
        parts[-1] += f" {question[start:].strip()}"
    if len(parts) < 2 and (each := _EACH_OF.fullmatch(question)):
        parts = [item + each[2] for item in _AND.split(each[1]) if len(item) > 1]
        return [(part, part) for part in parts] if 1 < len(parts) <= _MOST_PARTS else []
    if not 1 < len(parts) <= _MOST_PARTS:
        return []
    return [(parts[0], parts[0]), *((part, _standing_alone(part, parts[0])) for part in parts[1:])]


def _standing_alone(part: str, first: str) -> str:
    """In "How much is the deposit, and when is it due?", the second part needs the subject of the first."""
    folded = fold(part)
    if len(word_terms(_subject(folded))) > 1 and not _REFERS_BACK.search(folded):
        return part
    words = [word for word in re.split(r"[ ,]+", _subject(fold(first))) if word not in lexicon.words("stop")]
    return f"{''.join(words).removesuffix('是')}{part}" if is_chinese(part) else f"{' '.join(words)}: {part}"


def _subject(folded: str) -> str:
    return lexicon.pattern("interrogative").sub(",", subject_of(folded)).strip(" ,")
