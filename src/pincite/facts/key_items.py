"""The items that nearly every tender states, often several times and under several names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from pincite.facts.extraction import Fact
from pincite.facts.precedence import find_override
from pincite.facts.restatements import MOST_VALUES, distinct_values, stand_together
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import Quantity
from pincite.language.word_file import WordFile
from pincite.model.constraints import ValueKind
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_WORDS = WordFile("key_items.toml")
_SPACE = re.compile(r"(?<![a-z,])[ \n]+|[ \n]+(?![a-z§])")
_REACH = 120
_NOTHING: tuple[tuple[ValueKind, str], ...] = (("percent", "%"), ("money", "CNY"))


@dataclass(frozen=True)
class Item:
    key: str
    names: tuple[str, str]  # in English and in Chinese
    cue: re.Pattern[str]
    kinds: tuple[str, ...]
    said: re.Pattern[str] | None  # matches a sentence in which § stands for the value
    choices: tuple[tuple[str, re.Pattern[str]], ...]
    waived: re.Pattern[str] | None  # says that none is asked for, which is a value of nothing
    unless: re.Pattern[str] | None
    before: tuple[str, ...]  # the dates that cannot be earlier than this one

    def name(self, chinese: bool) -> str:
        return self.names[chinese]


@dataclass(frozen=True)
class Statement:
    item: Item
    fact: Fact
    lot: str


@cache
def _items() -> list[Item]:
    parts = _WORDS.tables["parts"]

    def expanded(source: str) -> str:
        return re.sub(r"<(\w+)>", lambda name: f"(?:{expanded(parts[name[1]])})", source)

    def pattern(source: str) -> re.Pattern[str]:
        return lexicon.compile_lines(expanded(source))

    def said(entry: dict[str, str]) -> str:
        named = f"<opening>(?:{pattern(entry['called']).pattern})<link>§" if "called" in entry else ""
        return f"{named}\n{entry.get('said', '')}"

    return [
        Item(
            key,
            (entry["name"][0], entry["name"][1]),
            pattern(entry["cue"]),
            tuple(entry.get("kinds", "").split()),
            pattern(said(entry)) if "kinds" in entry else None,
            tuple((choice, pattern(source)) for choice, source in entry.get("choices", {}).items()),
            pattern(entry["waived"]) if "waived" in entry else None,
            pattern(entry["unless"]) if "unless" in entry else None,
            tuple(entry.get("before", ())),
        )
        for key, entry in _WORDS.tables["items"].items()
    ]


def key_statements(document: OpenDocument, sentences: Iterable[Sentence]) -> Iterator[Statement]:
    for sentence in sentences:
        lead = _row_lead(document, sentence)
        words = _SPACE.sub("", lead + sentence.folded)
        cued = [item for item in _items() if item.cue.search(words)]
        if cued and not is_hypothetical(sentence):
            for item in (item for item in cued if not (item.unless and item.unless.search(words))):
                for fact in _stated(item, document, sentence, lead):
                    yield Statement(item, fact, _lot(fact))


def is_hypothetical(sentence: Sentence) -> bool:
    """A scoring rule, an example or a change of date gives no item its value."""
    return bool(_WORDS["no_statement"].search(_SPACE.sub("", sentence.folded)))


def conflicting_items(statements: Sequence[Statement], pulse: Callable[[], None]) -> Iterator[tuple[Item, list[Fact]]]:
    """For each item that has more than one value, one statement of each."""
    groups: dict[tuple[Item, str, str], list[Fact]] = defaultdict(list)
    for each in statements:
        groups[each.item, each.fact.kind, each.lot].append(each.fact)
    for (item, *_), facts in groups.items():
        pulse()
        first, *others = distinct_values(facts)
        if len(others) < MOST_VALUES and not stand_together(facts):
            rivals = [other for other in others if _contradict(first, other) and not find_override(first, other)]
            if rivals:
                yield item, [first, *rivals]


def _stated(item: Item, document: OpenDocument, sentence: Sentence, lead: str) -> list[Fact]:
    """A sentence that gives an item two values lists alternatives, and states neither."""
    text, facts = sentence.folded, []
    for quantity in sentence.quantities if item.said else ():
        if quantity.kind in item.kinds and quantity.unit != "year":
            before = lead * (quantity.start <= _REACH) + text[max(0, quantity.start - _REACH) : quantity.start]
            marked = (
                f"{before}§{quantity.unit * (quantity.kind == 'count')}{text[quantity.end : quantity.end + _REACH]}"
            )
            if item.said and item.said.search(_SPACE.sub("", marked)):
                facts.append(Fact(document, sentence, quantity.start, quantity.end, quantity.kind, quantity))
    for choice, pattern in item.choices:
        if found := pattern.search(text):
            facts.append(Fact(document, sentence, *found.span(), item.key, choice))
    if not facts and item.waived and (found := item.waived.search(text)):
        nothing = (Quantity(*found.span(), kind, Decimal(0), unit) for kind, unit in _NOTHING if kind in item.kinds)
        return [Fact(document, sentence, *found.span(), each.kind, each) for each in nothing]
    return facts[:1] if facts and len(distinct_values(facts)) == 1 else []


def _row_lead(document: OpenDocument, sentence: Sentence) -> str:
    """The name of its row, for the first sentence of a long cell or one that opens with 金额."""
    if sentence.row < 0 or "\t" in sentence.folded or not _WORDS["unnamed_value"].match(sentence.folded):
        return ""
    return fold(document.tree.row_key(sentence.section, sentence.row)) + "\t"


def _lot(fact: Fact) -> str:
    tree, sentence = fact.document.tree, fact.sentence
    places = [sentence.folded[: fact.end], *(tree.titles[above] for above in tree.headings_over(sentence.section))]
    return next((re.sub(r"[第 ]", "", found[0]) for place in places if (found := _WORDS["lot"].search(place))), "")


def _contradict(first: Fact, second: Fact) -> bool:
    a, b = first.value, second.value
    if not (isinstance(a, Quantity) and isinstance(b, Quantity)):
        return True
    if _also_says(first, b) or _also_says(second, a):
        return False
    texts = [fact.sentence.folded for fact in (first, second)]
    low, high = sorted((a.value, b.value))
    if a.unit == b.unit and low and high % low == 0 and any(map(_WORDS["by_the_year"].search, texts)):
        return False
    if a.kind == "money" and len({bool(_WORDS["before_tax"].search(text)) for text in texts}) > 1:
        return False
    bounds = [_bound(fact) for fact in (first, second)]
    if bounds[0] == bounds[1] or a.unit != b.unit:
        return bounds[0] == bounds[1]
    # A value inside a limit keeps to it.
    return bounds[0] * (b.value - a.value) < 0 or bounds[1] * (a.value - b.value) < 0


def _also_says(fact: Fact, value: Quantity) -> bool:
    return any((each.value, each.unit) == (value.value, value.unit) for each in fact.sentence.quantities)


def _bound(fact: Fact) -> int:
    """1 for a floor and -1 for a ceiling."""
    text = fact.sentence.folded
    marked = _SPACE.sub("", f"{text[: fact.start]}§{text[fact.end :]}")
    return bool(_WORDS["floor"].search(marked)) - bool(_WORDS["ceiling"].search(marked))
