"""Which sentences belong with the best one: the rest of its clause, or the other items of its list."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

from pincite.backends import fitted
from pincite.language.labels import leading_label
from pincite.router.route import Evidence, Query
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

Signals = dict[str, float]
_NEARBY_SENTENCES, _NEARBY_ITEMS, _LIST_CHARACTERS = 2, 24, 6000
_MAYBE = 0.1
_OF_ITS_OWN = ("relevance", "cited", "coverage", "sign", "type_chance", "type_asked")
_MOST_CITED, _MOST_ITEMS = 4, 40
# Logits. A sentence that is needed two times in ten costs less to read than to miss; for an item, one time in ten.
_WORTH_CITING, _WORTH_LISTING = -1.35, -2.0


def may_be_list(query: Query, lead: Evidence) -> bool:
    """People ask for a list in many ways, and a lead-in is answered by its items however it was asked for."""
    return query.form != "yes_no" and (query.forms.get("list", 0) >= _MAYBE or lead.sentence.folded.endswith(":"))


def neighbours(lead: Evidence, is_list: bool) -> list[Evidence]:
    """Nearest first. For a list, the sentences under the same lead-in, or in the same cell or table."""
    document, own = lead.document, lead.sentence
    around = document.sentences(max(0, own.start - _LIST_CHARACTERS), own.end + _LIST_CHARACTERS)
    near = sorted((s for s in around if s.number != own.number), key=lambda s: abs(s.number - own.number - 0.25))
    found = near[: 2 * _NEARBY_SENTENCES]
    if is_list or own.folded.endswith(":"):
        owners = _owner(document, own), (own.section, own.row)
        kin = [s for s in near[len(found) :] if _owner(document, s) in owners or _follows_lead_in(own, s)]
        found += kin[:_NEARBY_ITEMS]
    return [Evidence(document, sentence) for sentence in found if not sentence.unticked]


def companion_signals(lead: Evidence, others: Sequence[Evidence], wants_list: float) -> list[tuple[Evidence, Signals]]:
    """`others` have scores only where they have signals. Words that are already cited are left out."""
    seen, rows = {lead.sentence.folded}, []
    scored = [other for other in others if other.signals and other.document is lead.document]
    for other in others:
        if other.sentence.folded not in seen:
            seen.add(other.sentence.folded)
            signals = _signals(lead, other, scored)
            of_list = ("bias", "sibling", "same_numbering", "same_paragraph", "rows")
            rows.append((other, signals | {f"list {name}": wants_list * signals.get(name, 0.0) for name in of_list}))
    return rows


def chosen(lead: Evidence, rows: Sequence[tuple[Evidence, Signals]], function: str, is_list: bool) -> list[Evidence]:
    """The lead and its companions. A list stands in the document's order, with what was found elsewhere after it."""
    scored = sorted(((fitted.logit(function, signals), found) for found, signals in rows), key=lambda row: -row[0])
    least, most = (_WORTH_LISTING, _MOST_ITEMS) if is_list else (_WORTH_CITING, _MOST_CITED - 1)
    kept = [found for score, found in scored if score >= least][:most]
    if not is_list:
        return [lead, *kept]
    near = neighbours(lead, True)
    beside = {lead.sentence.number, *(found.sentence.number for found in near)}
    return sorted(
        _completed([lead, *kept], near),
        key=lambda e: (e.document is not lead.document, e.sentence.number not in beside, e.sentence.number),
    )


def _completed(items: list[Evidence], near: Sequence[Evidence]) -> list[Evidence]:
    """Two items of a numbered list bring the rest of it, and a limb brings the rest of its sentence."""
    document = items[0].document
    cited = {item.sentence.number: item.sentence for item in items if item.document is document}
    lists = Counter(key for sentence in cited.values() if (key := _list_of(document, sentence)))
    added, in_order = [], sorted(near, key=lambda found: found.sentence.number)
    for found in [*in_order, *reversed(in_order)]:
        sentence = found.sentence
        before, after = cited.get(sentence.number - 1), cited.get(sentence.number + 1)
        is_limb = (before and _goes_on(before, sentence)) or (after and _goes_on(sentence, after))
        if sentence.number not in cited and (is_limb or lists[_list_of(document, sentence) or ((0, 0), "")] > 1):
            cited[sentence.number] = sentence
            added.append(found)
    return [*items, *added]


def _goes_on(first: Sentence, second: Sentence) -> bool:
    return first.section == second.section and first.row == second.row < 0 and not first.folded.endswith((".", "。"))


def _list_of(document: OpenDocument, sentence: Sentence) -> tuple[tuple[int, int], str] | None:
    """Clauses such as 8.1 and 8.2 are numbered too, but are seldom items of one list."""
    label = leading_label(sentence.folded)
    is_clause = label and "." in sentence.folded[: label.end].strip(". ")
    return (_owner(document, sentence), style) if (style := _style(sentence)) and not is_clause else None


def is_whole(items: Sequence[Evidence]) -> bool:
    """Are these all the numbered items of one list, and nothing else? Only then is it known to be whole."""
    labelled = [item for item in items if _style(item.sentence) and not item.sentence.folded.endswith(":")]
    if len(labelled) < 2:
        return False
    first, cited = labelled[0], {item.sentence.number for item in items}
    owner = _owner(first.document, first.sentence)
    siblings = [
        found.sentence.number
        for found in [first, *neighbours(first, True)]
        if _owner(first.document, found.sentence) == owner and _style(found.sentence) == _style(first.sentence)
    ]
    one_list = all(item.document is first.document and item.sentence.number in siblings for item in labelled)
    return one_list and cited.issuperset(siblings) and len(siblings) <= _NEARBY_ITEMS


def _owner(document: OpenDocument, sentence: Sentence) -> tuple[int, int]:
    """The cell, table or clause whose item the sentence would be."""
    if sentence.row < 0:
        return document.tree.parent(sentence.section), -1
    row = document.tree.sections[sentence.section].rows[sentence.row]
    is_whole_row = sentence.end - sentence.start >= len(document.parse.text[row.start : row.end].strip())
    return sentence.section, -1 if is_whole_row else sentence.row


def _follows_lead_in(lead: Sentence, other: Sentence) -> bool:
    """Items that the outline does not file under their lead-in, such as a table's rows, still come right after it."""
    return lead.folded.endswith(":") and 0 < other.number - lead.number <= _NEARBY_ITEMS // 2


def _style(sentence: Sentence) -> str | None:
    label = leading_label(sentence.folded)
    return label.style if label else "•" if sentence.folded.startswith(tuple("•·●▪-*")) else None


def _signals(lead: Evidence, other: Evidence, scored: Sequence[Evidence]) -> Signals:
    document, ours, theirs = other.document, lead.sentence, other.sentence
    signals = {
        "bias": 1.0,
        "heading": float(document.tree.is_heading(theirs.section)),
        "lead_in": float(theirs.folded.endswith(":")),
        "labelled": float(bool(_style(theirs))),
        "length": log1p(len(theirs.terms)),
        "scored": float(bool(other.signals)),
    }
    if other.signals:
        signals["behind"] = max(-10.0, min(0.0, other.score - lead.score))
        signals |= {name: other.signals.get(name, 0.0) for name in _OF_ITS_OWN}
    if document is not lead.document:
        return signals
    step, owner = theirs.number - ours.number, _owner(document, theirs)
    is_sibling = owner == _owner(document, ours)
    alike = is_sibling and _style(ours) is not None and _style(theirs) == _style(ours)
    introduced = step > 0 and (owner == (ours.section, ours.row) or is_sibling) and ours.folded.endswith(":")
    kin = [e.signals.get("relevance", 0.0) for e in scored if _owner(document, e.sentence) == owner and e is not other]
    return signals | {
        "same_passage": float(ours.passage == theirs.passage),
        "same_paragraph": float((ours.section, ours.row) == (theirs.section, theirs.row)),
        "next": float(step == 1),
        "previous": float(step == -1),
        "completes": float(step == 1 and not ours.folded.endswith((".", "。")) and ours.section == theirs.section),
        "distance": log1p(min(abs(step), 50)),
        "sibling": float(is_sibling),
        "same_numbering": float(alike),
        "small_items": float(alike and document.tree.sections[theirs.section].label_kind != "clause"),
        "rows": float(is_sibling and theirs.row >= 0 and owner[1] < 0),
        "introduced": float(introduced),
        "introduced_item": float(_follows_lead_in(ours, theirs) and bool(_style(theirs) or theirs.row >= 0)),
        "under_lead": float(owner == (ours.section, -1)),
        "after_heading": float(document.tree.is_heading(ours.section) and owner[0] == ours.section),
        "siblings_relevance": sum(kin) / (len(kin) + 1) * bool(_style(theirs)),
    }
