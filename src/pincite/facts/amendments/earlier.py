"""The words that an amendment may change, and the ways to find some: by quotation, address, value or likeness."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from math import log

from pincite.facts.amendments.changes import WORDS, Change, Words
from pincite.facts.amendments.families import serial_in, serial_of
from pincite.facts.amendments.figures import Figure, figures_in, subject_terms
from pincite.language.folding import fold
from pincite.language.labels import Label, find_labels, label_number
from pincite.router.query.addresses import find_label, keyed_rows
from pincite.router.query.places import find_places
from pincite.router.retrieval.sentences import context_of
from pincite.router.route import NamedPlace, Target
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[a-z]+|[^\W_]|[%‰]")
_NUMBER = re.compile(r"(?<![\d.])\d{1,2}(?:\.\d{1,2})+(?![\d.]*\d| ?[%‰万亿元倍个天年米])")
_RUN_IN = r"(?<![\w.])(?<!ection )(?<!lause )(?<!raph ){}\.?\s+(?=[A-Z])"
_APART = re.compile(r"[,;。及和与或至到增]|(?<=[条款项])、")
_LISTED = re.compile(r"[、和与及]|,? and |, |(至|到| to | through )")
_LONGEST_RUN_IN, _OPENING = 3000, 12


@dataclass(frozen=True, eq=False)
class Line:
    """A sentence, or the part of one that an earlier amendment gave as new words."""

    document: OpenDocument
    sentence: Sentence
    words: Words
    subject: str = ""  # what the earlier amendment said that it was changing

    @property
    def folded(self) -> str:
        return self.sentence.folded[self.words.start - self.sentence.start : self.words.end - self.sentence.start]

    @cached_property
    def terms(self) -> frozenset[str]:
        return subject_terms(self.folded)

    @cached_property
    def setting(self) -> frozenset[str]:
        return self.terms | subject_terms(self.subject or fold(context_of(self.document, self.sentence)))

    @cached_property
    def figures(self) -> list[Figure]:
        sentence = self.sentence
        key = fold(self.document.tree.row_key(sentence.section, sentence.row)) if sentence.row >= 0 else ""
        return figures_in(self.folded, self.words, self.subject or key)


def lines_of(document: OpenDocument, words: Words, subject: str = "") -> list[Line]:
    return [
        Line(document, own, Words(words.parse_id, max(own.start, words.start), min(own.end, words.end)), subject)
        for own in document.sentences(*words.span)
        if not own.unticked
    ]


class Earlier:
    """The base documents, and the new words of each amendment that has been applied."""

    def __init__(self, bases: Sequence[OpenDocument]) -> None:
        self._bases = bases
        self._stretches = [(Words.of(base, (0, len(base.parse.text))), fold(base.parse.text)) for base in bases]
        self.lines = [line for base in bases for line in lines_of(base, Words.of(base, (0, len(base.parse.text))))]
        self._counts = Counter(term for line in self.lines for term in line.sentence.terms)
        self._changes: list[tuple[Change, set[str]]] = []  # each with the addresses of the clauses that it adds
        self._items: list[tuple[int, str, Words]] = []  # an amendment's number, an item's, and the item's new words

    def add(self, document: OpenDocument, change: Change, subject: str) -> None:
        if change.new:
            folded = fold(document.parse.text[slice(*change.new.span)])
            self._stretches.append((change.new, folded))
            olds = self.inside([edit.old for edit in change.edits])[:1]
            setting = ",".join(
                [subject, *(old.subject or fold(context_of(old.document, old.sentence)) for old in olds)]
            )
            self.lines += lines_of(document, change.new, setting)
            if item := item_number(document, change.words.start):
                self._items.append((serial_of(document), item, change.new))
            is_new_clause = change.kind == "insert" and WORDS["new_clause"].search(subject)
            self._changes.append((change, _addresses(subject) if is_new_clause else set()))

    @property
    def amended_lines(self) -> list[Line]:
        return [line for line in self.lines if line.document not in self._bases]

    def inside(self, places: Sequence[Words]) -> list[Line]:
        return [line for line in self.lines if any(place.shared(line.words) for place in places)]

    def states(self, figure: Figure) -> bool:
        return any(own.equals(figure) for line in self.lines for own in line.figures)

    def coverage(self, sought: frozenset[str], held: frozenset[str]) -> float:
        """The share of the terms that is held, rare ones counting for more. Terms that stand nowhere count little."""
        weights = {
            term: log(1 + len(self.lines) / self._counts[term]) if self._counts[term] else 1.0 for term in sought
        }
        return sum(weights[term] for term in sorted(sought & held)) / (sum(sorted(weights.values())) or 1.0)

    def quotations(self, folded: str) -> list[Words]:
        """Where these words stand, whatever the spacing and punctuation."""
        if not (tokens := _TOKEN.findall(folded)):
            return []
        body = r"[\W_]{0,6}".join(map(re.escape, tokens))
        before = r"(?<![\d.])" if tokens[0][0].isdigit() else "(?<![a-z])" * tokens[0].isascii()
        pattern = re.compile(before + body + (r"(?![.,]?\d)" if tokens[-1][0].isdigit() else ""))
        return [
            Words(at.parse_id, at.start + found.start(), at.start + found.end())
            for at, text in self._stretches
            for found in pattern.finditer(text)
        ]

    def places(self, folded: str) -> tuple[list[Words], bool]:
        """The narrowest that some words name, with what amendments have put there; and is that a numbered clause?"""
        is_withdrawal = WORDS["deletes"].search(folded) and not WORDS["becomes"].search(folded)
        if not is_withdrawal and (amended := self._amended_items(folded)):  # withdrawing a change deletes no clause
            return amended, True
        folded = WORDS["amendment_name"].sub(",", WORDS["misread_digit"].sub("1", folded))
        folded = WORDS["table_item"].sub(r"序号\1", folded)
        mentioned = find_places(folded, self._bases)
        named = [place for place in mentioned if place.targets]
        if is_withdrawal and (listed := _listed(mentioned, folded)):
            return listed, True
        groups = [(list(map(_words, targets)), numbered) for targets, numbered in _narrowest(mentioned, folded)]
        parts = [target for place in named for target in place.targets]
        for number in _NUMBER.findall(folded):
            if not any(number in place.label for place in named) and (found := self._numbered(number, parts)):
                groups.append((found, True))
        defined = (self._definition(term) for term in re.findall(r'(?:definition of|term) "([^"]+)"', folded))
        groups += [(found, True) for found in defined if found]
        sought = _addresses(folded)
        groups = [([own.new], True) for own, added in self._changes if own.new and added & sought] or groups
        if not groups:
            return [], False
        every = [words for own, _ in groups for words in own]
        narrowest, numbered = min(groups, key=lambda group: (not group[1], max(own.size for own in group[0])))
        # Of several clauses with one number, those in the parts that are named too.
        held = [sum(other.shared(own) == own.size for other in every) for own in narrowest]
        found = [own for own, count in zip(narrowest, held, strict=True) if count == max(held)]
        for change, _ in self._changes:
            touched = [*(edit.old for edit in change.edits), *(change.places if change.kind == "insert" else ())]
            if change.new and any(own.shared(other) * 2 > other.size for own in found for other in touched):
                found.append(change.new)
        return found, numbered

    def parts(self, folded: str) -> list[Words]:
        """The widest place that some words name: the chapter, where the clause in it was not found."""
        named = ([*map(_words, own.targets)] for own in find_places(folded, self._bases) if own.targets)
        return max(named, key=lambda own: sum(words.size for words in own), default=[])

    def _amended_items(self, folded: str) -> list[Words]:
        """The new words of those items of earlier amendments that are named."""
        named = [
            (serial_in(name[0]), label_number(name[name.lastindex]))
            for name in WORDS["amendment_name"].finditer(folded)
            if name.lastindex
        ]
        return [words for serial, item, words in self._items if (serial, item) in named or (None, item) in named]

    def _numbered(self, number: str, parts: Sequence[Target]) -> list[Words]:
        """A number that follows no word for a clause: in a row's first cells, or run into a paragraph."""
        rows = [row for part in parts if part.section >= 0 for row in keyed_rows(number, part, columns=2)]
        targets = rows or [target for place in find_places(number, self._bases) for target in place.targets]
        return list(map(_words, targets)) or list(self._run_in(number))

    def _run_in(self, number: str) -> Iterator[Words]:
        for base in self._bases:
            text = base.parse.text
            for found in re.finditer(_RUN_IN.format(re.escape(number)), text):
                following = re.compile(_RUN_IN.format(r"\d{1,2}\.\d{0,2}")).search(text, found.end())
                end = min(following.start() if following else len(text), found.end() + _LONGEST_RUN_IN)
                yield Words.of(base, (found.start(), end))

    def _definition(self, term: str) -> list[Words]:
        return [
            Words.of(base, (span[0], base.tree.sections[base.tree.at(span[0])].end))
            for base in self._bases
            for name, span in base.tree.definitions.items()
            if fold(name) == term.strip(",.")
        ]


def _listed(mentioned: Sequence[NamedPlace], folded: str) -> list[Words]:
    """All of 第三条和第五条, or of "Sections 3 to 5". Nothing unless each is one clause, and none holds another."""
    found: list[Words] = []
    for first, second in pairwise(mentioned):
        joint = _LISTED.fullmatch(folded, first.span[1], second.span[0])
        if not (joint and all(own.numbered and len(own.targets) == 1 for own in (first, second))):
            continue
        ours, theirs = (_words(own.targets[0]) for own in (first, second))
        if ours.parse_id == theirs.parse_id and ours.end <= theirs.start:
            found += [Words(ours.parse_id, ours.start, theirs.end)] if joint[1] else [ours, theirs]
    return list(dict.fromkeys(found))


def _narrowest(mentioned: Sequence[NamedPlace], folded: str) -> list[tuple[list[Target], bool]]:
    """What each address leads to. A plain number, which any list may bear, is sought in the place before it."""
    found: list[tuple[list[Target], bool]] = []
    wider: list[Target] = []
    at = 0
    for place, following in zip_longest(mentioned, mentioned[1:]):
        targets, numbered = list(place.targets), place.numbered
        labels = find_labels(place.label)
        is_alone = len(labels) == 1 and not labels[0].start
        if is_alone and labels[0].kind in ("article", "item") and "." not in labels[0].number:
            if wider and not folded.isascii() and not _APART.search(folded, at, place.span[0]):
                targets = find_label(labels[0], wider)
                found[-1] = wider, False
            elif labels[0].kind == "item" and len(targets) > 1:
                targets = []
        at = place.span[1]
        while targets and (step := WORDS["step"].match(folded, at, following.span[0] if following else len(folded))):
            number = label_number(step[1])
            rows = [row for own in targets for row in keyed_rows(number, own)] if "序号" in step[0] else []
            rows = rows[:1] if place.label.endswith("表") else rows
            if not (inner := rows or find_label(Label(0, 0, "item", number), targets)):
                numbered = False  # it is known only roughly
                break
            targets, numbered, at = inner, True, step.end()
        wider = targets if targets and (not labels or labels[-1].kind != "item") else []
        found += [(targets, numbered)] if targets else []
    return found


def item_number(document: OpenDocument, at: int) -> str:
    text = document.parse.text
    start = text.rfind("\n", 0, at) + 1
    found = WORDS["item_number"].match(fold(text[start : start + _OPENING]))
    return label_number(found[1]) if found else ""


def _words(target: Target) -> Words:
    return Words.of(target.document, (target.start, target.end))


def _addresses(folded: str) -> set[str]:
    return {f"{label.number}{label.items}" for label in find_labels(folded)}
