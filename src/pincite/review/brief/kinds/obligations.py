"""What each party to a contract must do, or must not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pincite.model.brief import BriefItem
from pincite.model.document import Span
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.lines import Line, shown
from pincite.review.brief.words import pattern

_LEAST_USES = 2


def obligations(dossier: Dossier) -> list[BriefItem]:
    """Party by party. A lead-in or a heading that names a party obliges it to all that stands under it."""
    lines, items = list(dossier.lines()), list[BriefItem]()
    parties, obliged = _parties(lines), dict[Line | None, str | None]()
    for line in lines:
        dossier.pulse()
        own = [(span, _obliged(line, span, parties)) for span in line.sentences()]
        titled = pattern("duties_of").fullmatch(line.live, line.words_start, line.end) if line.titles else None
        lead = own[-1][1] if own and line.leads_in else None
        obliged[line] = (line.printed(titled.span(titled.lastindex or 0)) if titled else lead) or obliged.get(
            line.parent
        )
        found = [(span, party) for span, party in own if party] if line.is_statement else []
        inherited = obliged.get(line.parent)
        if not found and inherited and line.is_statement and not pattern("no_duty").search(line.words):
            found = [(line.span, inherited)]
        for span, party in found:
            if item := dossier.item("obligation", line, span):
                items.append(replace(item, group=party.title() if party.isupper() else party))
    order = list(dict.fromkeys(item.group for item in items))
    return sorted(items, key=lambda item: order.index(item.group))


def _subjects(line: Line, span: Span) -> Iterator[tuple[str, str]]:
    """Each subject of a verb of duty, folded and as printed."""
    for found in pattern("obliges").finditer(line.live, *span):
        at = found.span(found.lastindex or 0)
        yield line.live[slice(*at)], shown(line.document.parse.text[slice(*at)])


def _parties(lines: list[Line]) -> set[str]:
    """A party may be called anything. It is what the contract says agrees, pays, or may do something."""
    uses = Counter(
        found[1]
        for line in lines
        if line.role == "text" and line.words.isascii()
        for found in pattern("acts").finditer(line.live, *line.span)
        if line.document.parse.text[found.start(1)].isupper()
    )
    return {name for name, count in uses.items() if count >= _LEAST_USES and not pattern("no_party").search(name)}


def _obliged(line: Line, span: Span, parties: set[str]) -> str | None:
    for name, printed in _subjects(line, span):
        if name in parties or pattern("party").fullmatch(name):
            return printed[:1].upper() + printed[1:]
    return None
