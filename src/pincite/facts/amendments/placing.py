"""Find the words that an instruction changes. What cannot be found with some certainty stays unplaced."""

import re
from collections.abc import Iterator, Sequence

from pincite.facts.amendments.changes import WORDS, Change, Edit, Instruction, Words
from pincite.facts.amendments.earlier import Earlier, Line, lines_of
from pincite.facts.amendments.figures import Figure, likeness, paired, subject_terms
from pincite.facts.amendments.swaps import Swaps
from pincite.facts.amendments.wording import Text
from pincite.facts.key_items import key_statements
from pincite.language.labels import find_labels, leading_label
from pincite.language.quantities import Quantity
from pincite.model.document import Span
from pincite.shards.document import OpenDocument

_TELLING_TERMS = 4  # a quotation with as many says by itself where it stands
_SAME_WORDING, _SAME_WORDING_IN_PLACE, _SAME_SUBJECT, _SAME_NAME = 0.66, 0.35, 0.7, 0.6
_PLAINLY = 0.9
_TWO_WORDS = 3  # terms
_LIMB = re.compile(r"(?:[^,;]|(?<=\d),(?=\d))+")
_NEARLY = 0.92  # of the best fit


class Placing:
    def __init__(self, earlier: Earlier, document: OpenDocument, text: Text, instruction: Instruction) -> None:
        self._earlier, self._document, self._text, self._said = earlier, document, text, instruction
        self._new = instruction.new and Words.of(document, instruction.new)
        self._quoted = instruction.old and Words.of(document, instruction.old)
        about = [self._outside_quotation(span) for span in instruction.about]
        self.subject = ",".join(about)
        self._own = about[-1] if about else ""
        self._places, self._numbered = earlier.places(self.subject)
        if len(about) > 1 and WORDS["own_place"].search(self._own):
            own, numbered = earlier.places(self._own)
            inside = [place for place in own if any(map(place.shared, self._places))]
            self._places, self._numbered = (inside or own, True) if numbered else (self._places, self._numbered)
        self._terms = next(filter(None, map(_subject, reversed(about))), frozenset[str]())
        swaps = Swaps(document, text, instruction, earlier.states)
        self._news, self._swaps = swaps.news, swaps.pairs

    def change(self) -> Change:
        said, edits = self._said, list[Edit]()
        if said.implied:
            edits = self._by_old_value() or self._by_statement()
            edits += self._repeated(edits)
        elif said.kind != "insert":
            edits = self._by_quotation() or self._by_old_value() or self._checked(self._by_address())
            edits = edits or self._by_earlier_amendment() or self._by_subject()
            for probe in (self._quoted, self._wording):
                edits = edits or self._by_wording(probe, self._earlier.lines, _SAME_WORDING)
            edits += self._repeated(edits)
            edits += [_swap(old, new) for old, new in self._swaps]
            edits += [Edit(self._quoted, self._new)] if self._quoted else []
        words, places = Words.of(self._document, said.span), tuple(self._places)
        once, values = tuple(dict.fromkeys(edits)), tuple(new.words for new in self._news)
        return Change(said.kind, words, self._new, self._quoted, once, places, self._is_local, values, said.implied)

    def _outside_quotation(self, span: Span) -> str:
        """An address in the old words is theirs, and not the instruction's."""
        folded, old = self._text.folded, self._said.old
        if old and span[0] <= old[0] and old[1] <= span[1]:
            return f"{folded[span[0] : old[0]]},{folded[old[1] : span[1]]}"
        return folded[slice(*span)]

    def _by_statement(self) -> list[Edit]:
        """A value that is merely stated replaces another only where it plainly is the same item's."""
        named = [new for new in self._news if len(new.name) > 1 and new.kind != "phone"]
        if self._numbered:
            edits = self._values_in(self._earlier.inside(self._places), _SAME_WORDING_IN_PLACE, self._news)
        else:
            edits = self._values_in(self._earlier.lines, _PLAINLY, named)
        repeated = {edit.new for edit in edits if not edit.alters}
        return [edit for edit in edits if edit.new not in repeated]

    def _by_quotation(self) -> list[Edit]:
        if not self._quoted:
            return []
        folded = self._text.folded[slice(*self._quoted.span)]
        label = leading_label(folded)
        found = self._earlier.quotations(folded) or (self._earlier.quotations(folded[label.end :]) if label else [])
        inside = [own for own in found if any(place.shared(own) for place in self._places)]
        is_telling = len(subject_terms(folded)) >= _TELLING_TERMS
        if self._names_only(folded):
            return []
        if is_telling and not (inside and self._is_local):
            chosen = found
        elif self._swaps and not (inside and self._numbered) and not WORDS["everywhere"].search(self.subject):
            return []  # a bare value stands in many places, and is found by its subject
        else:
            chosen = inside or found
            if len(chosen) > 1 and self._terms and not WORDS["everywhere"].search(self.subject):
                fits = [max(map(self._fit, self._earlier.inside([own])), default=0.0) for own in chosen]
                chosen = [own for own, fit in zip(chosen, fits, strict=True) if fit >= _NEARLY * max(fits)]
        return [edit for own in chosen for edit in self._replacing(own, self._new)]

    def _names_only(self, quotation: str) -> bool:
        """In “质保期”修改为三年 the quotation is the item's name, and its value is what changes."""
        return bool(self._news and not self._swaps and len(subject_terms(quotation)) < 2 * _TELLING_TERMS) or (
            self._numbered and any(self._is_title(place, quotation) for place in self._places)
        )

    def _is_title(self, place: Words, quotation: str) -> bool:
        first = next(iter(self._earlier.inside([place])), None)
        words = first.folded.replace(" ", "") if first else ""
        return f"{quotation}\t" in words or f"{quotation}:" in words

    @property
    def _is_local(self) -> bool:
        """A contract's amendment means the clause that it names. A tender's means the item, wherever it stands."""
        return bool(WORDS["only_there"].search(self.subject)) or (self.subject.isascii() and self._numbered)

    def _fit(self, line: Line) -> float:
        return self._earlier.coverage(self._terms, line.setting)

    def _by_old_value(self) -> list[Edit]:
        edits: list[Edit] = []
        changed = [(old, new) for old, new in self._swaps if not old.equals(new)]
        for old, new in changed:
            found = [(line, own) for line in self._earlier.lines for own in line.figures if own.equals(old)]
            inside = [(line, own) for line, own in found if any(place.shared(own.words) for place in self._places)]
            inside = inside or self._of_one_item_in_its_part(found)
            sought = self._terms | old.name
            fits = [
                (self._earlier.coverage(sought, line.setting) + likeness(old.name or sought, own.name), own)
                for line, own in inside or found
            ]
            best = max((fit for fit, _ in fits), default=0.0)
            if inside or _is_telling(old) or len(found) == 1 or best >= _SAME_WORDING_IN_PLACE:
                edits += [_swap(own, new) for fit, own in fits if fit >= _NEARLY * best]
        return edits

    def _of_one_item_in_its_part(self, found: Sequence[tuple[Line, Figure]]) -> list[tuple[Line, Figure]]:
        """An address may lead astray in its last steps. An old value that the chapter gives to one item is meant."""
        parts = self._earlier.parts(self.subject) if found and not self._said.implied else []
        inside = [(line, own) for line, own in found if any(part.shared(own.words) for part in parts)]
        return inside if all(_same_item(*inside[0], *other) for other in inside[1:]) else []

    def _checked(self, edits: list[Edit]) -> list[Edit]:
        """A tender's numbers repeat. Where the new words plainly reword another clause, the address led astray."""
        if not edits or self._is_local:
            return edits
        probe = self._quoted or self._wording
        if self._by_wording(probe, self._earlier.inside(self._places), _SAME_WORDING_IN_PLACE):
            return edits
        reworded = self._by_wording(probe, self._earlier.lines, _SAME_WORDING)
        agree = any(own.old.shared(other.old) for own in edits for other in reworded)
        return edits if agree or not reworded else reworded

    def _by_address(self) -> list[Edit]:
        places, new = self._places, self._new
        if not self._numbered or self._quoted_but_lost:
            return []
        lines = self._earlier.inside(places)
        is_part = bool(WORDS["part_of_clause"].search(self._own))
        heading = lines[0].setting if lines else frozenset()
        more = len(_subject(self._own) - heading) > 1  # it names something in the clause
        one = len({place for place in places if place.parse_id == places[0].parse_id}) == 1
        if not new:
            if more or is_part:
                return [Edit(self._limb_of(line), None) for line in self._best(lines)]
            return [Edit(place, None) for place in places] if one or self._is_list_of_places else []
        if self._bare_value:  # its old value is not there, if it names one, and no other may stand in for that
            return [] if self._swaps and self._quoted else self._values_in(lines, 0.0, self._news)
        says_whole = bool(WORDS["whole_clause"].search(self._own))
        if one and not is_part and (says_whole or (not more and 2 * new.size >= places[0].size)):
            return [edit for place in places for edit in self._replacing(place, new)]
        edits = self._by_wording(new, lines, _SAME_WORDING_IN_PLACE) or self._values_in(lines, 0.0, self._news)
        if not edits and one and not (is_part or more) and len(lines) <= 3:
            return [edit for place in places for edit in self._replacing(place, new)]
        return edits

    @property
    def _bare_value(self) -> Words | None:
        """The first limb of the new words, if it is little but a value. That never takes the place of a clause."""
        new = self._new
        if not (new and (limb := _LIMB.search(self._text.folded[slice(*new.span)].partition("。")[0]))):
            return None
        words = Words(new.parse_id, new.start, new.start + limb.end())
        is_value = any(own.words.shared(words) for own in self._news)
        return words if is_value and len(subject_terms(limb[0])) < _TELLING_TERMS else None

    @property
    def _wording(self) -> Words | None:
        """The new words, without what is explained after a bare value."""
        return self._bare_value or self._new

    @property
    def _quoted_but_lost(self) -> bool:
        """Words that are to go from a clause are no reason to strike all of it."""
        return (
            bool(self._quoted)
            and not self._new
            and not self._names_only(self._text.folded[slice(*self._said.old or (0, 0))])
        )

    @property
    def _is_list_of_places(self) -> bool:
        return len(find_labels(self._own)) > 1

    def _best(self, lines: Sequence[Line]) -> list[Line]:
        fits = [self._earlier.coverage(self._terms, line.terms) for line in lines]
        return [line for line, fit in zip(lines, fits, strict=True) if fit >= max(_SAME_SUBJECT, _NEARLY * max(fits))]

    def _limb_of(self, line: Line) -> Words:
        """To drop one of a sentence's requirements is not to drop the others."""
        limbs = {found.span(): subject_terms(found[0]) for found in _LIMB.finditer(line.folded)}
        start, end = max(limbs, key=lambda limb: len(limbs[limb] & self._terms), default=(0, 0))
        others = [own for own in line.figures if not start <= own.words.start - line.words.start < end]
        is_enough = self._terms & line.terms <= limbs.get((start, end), frozenset())
        return (
            Words(line.words.parse_id, line.words.start + start, line.words.start + end)
            if others and is_enough
            else line.words
        )

    def _by_earlier_amendment(self) -> list[Edit]:
        """What is "put off again", or was "set by the notice", is sought among the amendments' words first."""
        if self._swaps or not (WORDS["amendment_name"].search(self._own) or WORDS["again"].search(self._own)):
            return []
        return self._values_in(self._earlier.amended_lines, _SAME_WORDING_IN_PLACE, self._news)

    def _by_subject(self) -> list[Edit]:
        lines = self._earlier.inside(self._places) if self._places else self._earlier.lines
        if self._quoted and self._names_only(quotation := self._text.folded[slice(*self._quoted.span)]):
            self._terms = subject_terms(quotation)
        if not self._new:
            return [] if self._quoted or len(self._terms) < 2 else [Edit(own.words, None) for own in self._best(lines)]
        if self._swaps:
            return []
        return self._values_in(lines, _SAME_SUBJECT, self._news) or self._field_in(lines)

    def _values_in(self, lines: Sequence[Line], least: float, news: Sequence[Figure]) -> list[Edit]:
        edits = []
        for new in news:
            named = new.name if len(self._news) > 1 or self._said.implied else frozenset[str]()
            sought = named or self._terms or subject_terms(self._text.folded[slice(*self._said.new or (0, 0))])
            olds = self._olds_of(new, sought, lines, least)
            if not (olds or named):  # 投标截止时间和开标时间均…
                items = (_subject(own) for own in WORDS["both"].split(self._own))
                olds = [old for item in items if len(item) > 1 for old in self._olds_of(new, item, lines, least)]
            edits += [_swap(old, new) for old in olds]
        return edits

    def _olds_of(self, new: Figure, sought: frozenset[str], lines: Sequence[Line], least: float) -> list[Figure]:
        """The old value of its kind whose name fits best, if no other value's fits as well."""
        measures = [
            (self._earlier.coverage(sought, line.setting), likeness(sought | new.name, own.name), own)
            for line in lines
            if not least or not sought.isdisjoint(line.sentence.terms)
            for own in line.figures
            if own.is_like(new)
        ]
        fits = [(fit + alike, own) for fit, alike, own in measures if fit >= least and (alike or not least)]
        fits = [(fit, own) for fit, own in fits if own.unit == new.unit] or fits
        fits = [(fit, own) for fit, own in fits if any(map(str.isdigit, sought & own.name))] or fits  # its year's
        best = [own for fit, own in fits if fit >= _NEARLY * max(fit for fit, _ in fits)]
        # An amendment's value and the one that it replaced are one item.
        originals = [own for own in best if own.words.parse_id == best[0].words.parse_id]
        return best if all(own.equals(best[0]) for own in originals) else []

    def _field_in(self, lines: Sequence[Line]) -> list[Edit]:
        """开标地点改为… replaces what follows 开标地点：."""
        edits = []
        for line in lines if self._terms else ():
            field = WORDS["field"].match(line.folded)
            name = subject_terms(field[1]) if field else frozenset()
            if field and self._fit(line) >= _SAME_WORDING and likeness(name, self._terms) >= 0.5:
                edits.append(
                    Edit(Words(line.words.parse_id, line.words.start + field.end(), line.words.end), self._new)
                )
        return edits

    def _by_wording(self, probe: Words | None, lines: Sequence[Line], least: float) -> list[Edit]:
        """Each sentence of the probe stands for the earlier sentences that it most resembles."""
        edits: list[Edit] = []
        for own in lines_of(self._document, probe) if probe else ():
            fits = [_resemblance(own.terms, line.terms) for line in lines] if len(own.terms) > 2 else []
            enough = max(least, _NEARLY * max(fits, default=0.0))
            new = own.words if probe != self._quoted else self._new
            edits += [
                e
                for line, fit in zip(lines, fits, strict=False)
                if fit >= enough
                for e in self._replacing(line.words, new)
            ]
        return edits

    def _replacing(self, old: Words, new: Words | None) -> Iterator[Edit]:
        yield Edit(old, new)
        olds = [own for line in self._earlier.inside([old]) for own in line.figures if own.words.shared(old)]
        news = [own for own in self._news if new and own.words.shared(new)]
        yield from (_swap(before, after) for before, after in paired(olds, news))

    def _repeated(self, edits: Sequence[Edit]) -> list[Edit]:
        """A tender states one item in many places, and its addendum names one of them."""
        swaps = {edit.old: edit.new for edit in edits if edit.is_value and edit.alters}
        if not swaps or self._is_local:
            return []
        taken = {edit.old for edit in edits}
        changed = [
            (line, own) for line in self._earlier.inside(list(swaps)) for own in line.figures if own.words in swaps
        ]
        repeats = []
        for origin, old in changed:
            for line in self._earlier.lines:
                equal = [own for own in line.figures if own.equals(old)]
                # Of "1 head cook, 1 cook", only one is the cook.
                closest = max((likeness(old.name, own.name) for own in equal), default=0.0)
                repeats += [
                    Edit(own.words, swaps[old.words], is_value=True)
                    for own in equal
                    if own.words not in taken and (likeness(old.name, own.name) == closest or _is_telling(own))
                    if _same_item(origin, old, line, own)
                ]
        return repeats


def _subject(folded: str) -> frozenset[str]:
    own = leading_label(folded)
    for label in reversed([*([own] if own else []), *find_labels(folded)]):
        folded = f"{folded[: label.start]}{',' * (label.end - label.start)}{folded[label.end :]}"
    for name in ("becomes", "deletes", "part_name"):
        folded = WORDS[name].sub(",", folded)
    return subject_terms(folded)


def _resemblance(new: frozenset[str], old: frozenset[str]) -> float:
    """New words often drop a clause's tail, so what they keep counts for more than what they leave out."""
    return (likeness(new, old) + len(new & old) / len(new)) / 2


def _swap(old: Figure, new: Figure) -> Edit:
    return Edit(old.words, new.words, is_value=True, alters=not old.equals(new))


def _is_telling(figure: Figure) -> bool:
    """Two things seldom fall on the same minute, and in a tender those that do are meant to."""
    return isinstance(figure.value, Quantity) and figure.value.kind == "date" and figure.value.unit == "minute"


def _same_item(origin: Line, old: Figure, line: Line, other: Figure) -> bool:
    if _is_telling(old) and _is_telling(other):
        return True
    items = [_key_item(*own) for own in ((origin, old), (line, other))]
    if all(items):
        return items[0] == items[1]
    first, second = origin.sentence, line.sentence
    if origin.document is line.document and first.section == second.section and first.row != second.row:
        return False  # a table has one row for each item
    shared = len(old.name & other.name)
    return (
        shared > 0
        and shared >= min(_TWO_WORDS, _SAME_NAME * min(len(old.name), len(other.name)))
        and likeness(old.name, other.name) > 0.3
    )


def _key_item(line: Line, figure: Figure) -> tuple[str, str] | None:
    stated = key_statements(line.document, [line.sentence])
    return next(((own.item.key, own.lot) for own in stated if own.fact.span == figure.words.span), None)
