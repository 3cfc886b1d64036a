"""What code can see of how a statement differs from a sentence: values, parties, polarity and opposites."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from pincite.facts.judging.parties import Parties, bearer, parties_of
from pincite.facts.judging.words import WORDS
from pincite.facts.pairing.meaning import label_length
from pincite.facts.qualifiers import qualifiers_in
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.labels import find_labels
from pincite.language.numerals import EN_NUMBER_WORDS, parse_number
from pincite.language.quantities import Quantity, agreement, find_quantities
from pincite.language.terms import word_terms
from pincite.model.document import Span
from pincite.router.route import Evidence

_NUMBER = re.compile(
    rf"\d+(?:,\d{{3}})*(?:\.\d+)?|\b(?:{'|'.join(word for word in EN_NUMBER_WORDS if word != 'one')})\b"
    r"|[二两三四五六七八九十][一二三四五六七八九十]*(?![方级])"
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")
_PIECE = re.compile(r"[a-z]+|[^\W\d_]")
_NEARBY, _LONGEST_COMPARED = 300, 400
_MEASURES = ("per", "direction", "event", "base", "bound", "pick", "multiple", "for each")


def differences(statement: str, found: Evidence, text: str, mark: Span | None, is_rule: bool) -> dict[str, float]:
    """`text` is the folded sentence as it is compared, and `mark` the words in it that the reader found deciding."""
    said, parties = fold(statement), parties_of(found.document)
    text = text[label_length(found) :].rjust(len(text))
    limb = _deciding_limb(said, text, mark)
    start, end = found.sentence.start, found.sentence.end
    nearby = fold(found.document.parse.text[max(0, start - _NEARBY) : end + _NEARBY])
    dates = [value for value in values_in(said) if value.kind == "date"]
    names = [
        own[0].lower() for own in _NAME.finditer(statement) if not any(d.start <= own.start() < d.end for d in dates)
    ]
    marked = word_terms(text[slice(*mark)]) if mark else frozenset()
    return {
        **_values(said, text, mark, nearby, is_rule),
        **_polarity(said, text, limb),
        **_parties(parties, said, text, limb, mark),
        **_opposites(said, text),
        **_wording(parties.masked(said), parties.masked(text)),
        "other_name": float(any(name not in nearby and not parties.mentions(name) for name in names)),
        "same_name": float(any(name in text[slice(*mark)] for name in names if mark and not parties.mentions(name))),
        "echo": len(marked & word_terms(said)) / max(1, len(marked)),
    }


def limbs_of(text: str) -> list[Span]:
    edges = [0, *(edge for found in WORDS["limb_break"].finditer(text) for edge in found.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


def values_in(folded: str) -> list[Quantity]:
    """Also periods in everyday words, such as "a fortnight"."""
    values = [value for value in find_quantities(folded) if value.unit != "year"]
    for said in WORDS["plain_period"].finditer(folded):
        (period,) = find_quantities(WORDS.tables["periods"][said[said.lastindex or 0]])
        start, end = said.span(said.lastindex or 0)
        values = [value for value in values if value.end <= start or end <= value.start]
        values.append(replace(period, start=start, end=end))
    return sorted(values, key=lambda value: value.start)


def is_comparable(first: Quantity, second: Quantity) -> bool:
    people = {first.unit, second.unit} <= {"人", "名", "个"}
    return first.kind == second.kind and (first.kind != "count" or first.unit == second.unit or people)


def _deciding_limb(said: str, text: str, mark: Span | None) -> Span:
    limbs, words = limbs_of(text) or [(0, 0)], word_terms(said)
    limbs = [limb for limb in limbs if limb[0] > text.rstrip().rfind("\t")] or limbs  # a row's name decides nothing
    if mark and (touched := [limb for limb in limbs if limb[0] < mark[1] and mark[0] < limb[1]]):
        return touched[0][0], touched[-1][1]
    return max(limbs, key=lambda limb: len(words & word_terms(text[slice(*limb)])))


def _values(said: str, text: str, mark: Span | None, nearby: str, is_rule: bool) -> dict[str, float]:
    ours, theirs, around = values_in(said), values_in(text), values_in(nearby)
    marked = [value for value in theirs if mark and value.start < mark[1] and mark[0] < value.end]

    def outcome(value: Quantity, others: Sequence[Quantity]) -> str:
        rivals = [other for other in others if is_comparable(value, other)]
        kept = is_rule and any(_keeps_to(other, value, said) for other in rivals if other in marked or len(rivals) == 1)
        found = {"same"} if kept else {agreement(value, other) for other in rivals}
        return next((name for name in ("same", "unsure", "different") if name in found), "absent")

    outcomes = [outcome(value, theirs) for value in ours]
    unmet = [value for value, own in zip(ours, outcomes, strict=True) if own != "same"]
    lacking = [value for value in unmet if outcome(value, around) != "same"]
    at_mark = {outcome(value, marked) for value in ours}
    left = [b for b in theirs if all(agreement(a, b) != "same" for a in ours)]
    replaced = any(is_comparable(a, b) and agreement(a, b) == "different" for a in unmet for b in left)
    # A value that stands twice in a copied clause must not vouch for the one that was changed.
    in_turn = len(ours) == len(theirs) and all(map(is_comparable, ours, theirs)) and not is_rule
    recounted = (
        in_turn
        and not unmet
        and any(agreement(a, b) == "different" and b in left for a, b in zip(ours, theirs, strict=True))
    )
    numbers = _bare_numbers(said, ours) - _bare_numbers(text, ()) - {value.value for value in theirs}
    return {
        "values_same": float(bool(ours) and not unmet and not recounted),
        "some_value_same": float("same" in outcomes),
        "value_differs": float(recounted or (replaced and "different" in outcomes)),
        "value_unsure": float("unsure" in outcomes),
        "value_lacking": float(bool(lacking)),
        "value_only_nearby": float(len(lacking) < len(unmet)),
        "marked_same": float("same" in at_mark),
        "marked_differs": float("different" in at_mark and "same" not in at_mark),
        "marked_unanswered": float(bool(marked) and at_mark <= {"absent"}),
        "inside_limit": float(any(_keeps_to(a, b, text) for a in unmet for b in left if is_comparable(a, b))),
        "number_lacking": float(bool(numbers)),
        "number_differs": float(bool(numbers and _bare_numbers(text, theirs) - _bare_numbers(said, ()))),
        "number_same": float(bool(_bare_numbers(said, ours)) and not numbers),
        "no_values": float(not any(own != "absent" for own in outcomes)),
    }


def _keeps_to(value: Quantity, limit: Quantity, limiting: str) -> bool:
    around = f"{limiting[max(0, limit.start - 18) : limit.start]} {limiting[limit.end : limit.end + 8]}"
    if value.unit != limit.unit:
        return False
    if lexicon.pattern("at_least").search(around):
        return value.value >= limit.value
    return bool(lexicon.pattern("at_most").search(around)) and value.value <= limit.value


def _bare_numbers(folded: str, values: Sequence[Quantity]) -> set[object]:
    """Those that are no part of an address or of these values: three arbitrators, 8楼."""
    taken = [(own.start, own.end) for own in values] + [(own.start, own.end) for own in find_labels(folded)]
    free = (found for found in _NUMBER.finditer(folded) if not any(a <= found.start() < b for a, b in taken))
    return {number for found in free if (number := parse_number(found[0])) is not None}


def _stance(folded: str) -> str:
    negated = WORDS["negation"].search(WORDS["aside"].sub(",", WORDS["without_consent"].sub(",", folded)))
    if WORDS["no_consent"].search(folded) or (WORDS["without_consent"].search(folded) and not negated):
        return "free"
    if WORDS["consent"].search(folded) or WORDS["without_consent"].search(folded):
        return "with_consent"
    return "negated" if negated else "plain"


def _polarity(said: str, text: str, limb: Span) -> dict[str, float]:
    ours, whole, near = _stance(said), _stance(text), _stance(text[slice(*limb)])
    near = whole if whole in ("free", "with_consent") and near != "plain" else near
    if "with_consent" == near != ours and _stance(text[slice(*limb)]) == "negated":
        near = whole = "negated"  # forbidden, save with consent
    nothing = [bool(WORDS["nothing_due"].search(own)) for own in (said, text)]
    ours, whole, near = ("negated",) * 3 if all(nothing) else (ours, whole, near)
    return {
        "negation_differs": float({ours, near} == {"negated", "plain"}),
        "negation_differs_wholly": float({ours, whole} == {"negated", "plain"}),
        "negation_differs_surely": float({ours, near} == {"negated", "plain"} and near == whole),
        "both_negated": float(ours == near == "negated"),
        "consent_differs": float(len({ours, whole}) > 1 and "free" in (ours, whole) and "plain" not in (ours, whole)),
        "consent_on_one_side": float((ours == "with_consent") != (near == "with_consent")),
        "both_with_consent": float(ours == whole == "with_consent"),
        "nothing_against_some": float(nothing[0] != nothing[1]),
        "both_nothing": float(all(nothing)),
    }


def _parties(parties: Parties, said: str, text: str, limb: Span, mark: Span | None) -> dict[str, float]:
    ours, theirs = parties.mentions(said), parties.mentions(text)
    spans = [*([mark] if mark else []), limb, (0, len(text))]
    near = next((own for start, end in spans if (own := [m for m in theirs if start <= m.start < end])), [])
    first, second = bearer(ours), bearer(near)
    if not (first and second):
        return {"party_unconfirmed": float(bool(first))}
    differs = first != second
    return {
        "party_same": float(not differs),
        "party_differs": float(differs),
        "party_not_named": float(all(mention.party != first for mention in theirs)),
        "bearer_differs": float(differs and any(m.bears for m in ours)),
        "first_party_differs": float(ours[0].party != theirs[0].party),
    }


@cache
def _opposite_patterns() -> list[tuple[list[str], re.Pattern[str]]]:
    return [(name.split(": "), re.compile(signs)) for name, signs in WORDS.tables["opposites"].items()]


def _choices(folded: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for (respect, choice), pattern in _opposite_patterns():
        for match in pattern.finditer(folded):
            found.setdefault(respect, set()).add(match[match.lastindex or 0] if choice == "*" else choice)
    return found


def _opposites(said: str, text: str) -> dict[str, float]:
    def apart(ours: dict[str, set[str]], theirs: dict[str, set[str]]) -> list[bool]:
        return [ours[respect].isdisjoint(theirs[respect]) for respect in ours.keys() & theirs.keys()]

    choices = apart(_choices(said), _choices(text))
    measures = apart(*({k: v for k, v in qualifiers_in(own).items() if k in _MEASURES} for own in (said, text)))
    return {
        "opposite": float(any(choices)),
        "same_choice": float(bool(choices) and not any(choices)),
        "other_measure": float(any(measures)),
    }


def _wording(said: str, text: str) -> dict[str, float]:
    """Real documents often repeat a clause word for word, and then any changed word counts."""
    ours, theirs = (_PIECE.findall(own)[:_LONGEST_COMPARED] for own in (said, text))
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    shared = sum(end - start for kind, start, end, *_ in edits if kind == "equal") / max(1, min(len(ours), len(theirs)))
    changed = any(kind != "equal" for kind, *_ in edits[1:-1]) or (edits[-1:] and edits[-1][0] == "replace")
    swaps = [(a - start, b - other) for kind, start, a, other, b in edits[1:] if kind == "replace"]
    return {
        "word_swapped": float(shared > 0.5 and 0 < len(swaps) < 3 and any(max(swap) <= 4 for swap in swaps)),
        "shared_words": shared,
        "verbatim": float(shared > 0.75 and not changed),
        "reworded_slightly": float(shared > 0.75 and bool(changed)),
    }
