"""References that were left as they were while their targets got other numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from pincite.compare.alignment import Match
from pincite.compare.clauses import Address, Clause, Reading
from pincite.facts.cross_references import references_in
from pincite.language.labels import Label
from pincite.model.document import Note

_MOST_PLACES = 5
_LONGEST_NAME = 50


def stale_references(old: Reading, new: Reading, matches: Sequence[Match], pulse: Callable[[], None]) -> list[Note]:
    """One note for each such reference, with the clauses that hold it."""
    before, after = _Bearers(old, [match.old for match in matches]), _Bearers(new, [match.new for match in matches])
    partners = {at: match.new for match in matches for at in match.old}
    if all([old.clauses[at].address] == [new.clauses[b].address for b in partners.get(at, ())] for at in before.all):
        return []
    holders: dict[tuple[int, int | None], list[tuple[Clause, Label]]] = defaultdict(list)
    for match in matches:
        pulse()
        kept = {_address(label) for at in match.old for label in _references(old, old.clauses[at])}
        for clause in (new.clauses[at] for at in match.new if kept):
            for label in _references(new, clause):
                if _address(label) in kept and (moved := _moved(label, before, after, partners)):
                    holders[moved].append((clause, label))
    notes = []
    for (meant, now), places in holders.items():
        clause, label = places[0]
        printed = " ".join(new.text[clause.start + label.start : clause.start + label.end].split())
        names = list(dict.fromkeys(new.text[slice(*each.label)].strip() or _name(new, each) for each, _ in places))
        where = ", ".join(names[:_MOST_PLACES]) + ", …" * (len(names) > _MOST_PLACES)
        target = "nothing" if now is None else _name(new, new.clauses[now])
        fate = f"is now {_name(new, new.clauses[partners[meant][0]])}" if meant in partners else "was removed"
        message = f"“{printed}” in {where} is unchanged, but now points at {target}. The clause that it meant {fate}."
        notes.append(Note("reference_moved", message, new.parse.sections[clause.section].page))
    return notes


class _Bearers:
    def __init__(self, reading: Reading, matched: Sequence[range]) -> None:
        self._reading, self.kept = reading, {at for positions in matched for at in positions}
        self.alone = {positions[0] for positions in matched if len(positions) == 1}
        self.all = {at for at, clause in enumerate(reading.clauses) if clause.address and not clause.cells}
        self._by_address: dict[Address, list[int]] = defaultdict(list)
        for at in self.all:
            self._by_address[reading.clauses[at].address].append(at)
        self._known: dict[tuple[Address, str], list[int]] = {}

    def of(self, address: Address, kind: str) -> list[int]:
        """Of equal numbers, those that are labelled in the same way, and then those nearest the top."""
        if (address, kind) not in self._known:
            reading = self._reading
            sections = {at: reading.parse.sections[reading.clauses[at].section] for at in self._by_address[address]}
            ranks = {at: (section.label_kind != kind, section.level) for at, section in sections.items()}
            best = min(ranks.values(), default=None)
            self._known[address, kind] = [at for at, rank in ranks.items() if rank == best]
        return self._known[address, kind]


def _moved(
    label: Label, before: _Bearers, after: _Bearers, partners: dict[int, range]
) -> tuple[int, int | None] | None:
    """The clause that the label named, and the other one that it names now, if any."""
    address = _address(label)
    while len(address) > 1 and not before.of(address, label.kind):  # a limb may run on inside its clause
        address = address[:-1]
    olds, news = before.of(address, label.kind), after.of(address, label.kind)
    if len(olds) != 1 or len(news) > 1:
        return None
    meant, now = olds[0], news[0] if news else None
    if meant in partners:
        # A label that is gone may only have run into the paragraph before it.
        renumbered = now not in partners[meant] and partners[meant][0] in after.all
        renumbered = renumbered and (now is not None or meant in before.alone)
        return (meant, now) if renumbered else None
    # A new text under the old number is that clause rewritten.
    return (meant, now) if now is None or now in after.kept else None


def _references(reading: Reading, clause: Clause) -> Iterator[Label]:
    for label, own in references_in(reading.folded[clause.start : clause.end]):
        if own and label.kind != "item" and clause.start + label.start >= clause.label[1]:
            yield label


def _address(label: Label) -> Address:
    return (f"{label.family} {label.number}" if label.family else label.number, *label.items)


def _name(reading: Reading, clause: Clause) -> str:
    words = " ".join(reading.text[clause.start : clause.end].split())
    return f"“{words[:_LONGEST_NAME]}{'…' * (len(words) > _LONGEST_NAME)}”"
