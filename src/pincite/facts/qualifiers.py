"""One number may mean two things: a floor or a ceiling, a rate by the day or the week, before an event or after."""

import re

from pincite.facts.extraction import Fact
from pincite.language import glossary, lexicon
from pincite.language.folding import fold
from pincite.language.terms import word_terms

_CELL = re.compile(r"[^\t]+")
# Where these differ, even different numbers prove nothing: 1,000 a month is 12,000 a year.
RESCALING = frozenset({"per", "running total", "scale"})


def differing_qualifiers(first: Fact, second: Fact) -> set[str]:
    """The respects, named as in the lexicon, in which both facts say something and disagree."""
    texts = [_words(first), _words(second)]
    ours, theirs = map(qualifiers_in, texts)
    found = {respect for respect in ours.keys() & theirs.keys() if ours[respect].isdisjoint(theirs[respect])}
    found |= (ours.keys() ^ theirs.keys()) & {"margin", "extra", "multiple", "running total"}
    if first.kind == "money" and _scale(first) != _scale(second):
        found.add("scale")
    found |= _other_origins(first, second) - (ours.keys() & theirs.keys())
    negated = [word_terms(",".join(lexicon.pattern("negated").findall(text))) for text in texts]
    if (negated[0] - negated[1]) & word_terms(texts[1]) or (negated[1] - negated[0]) & word_terms(texts[0]):
        found.add("negation")
    # No list of opposites is complete, so words that each side has instead of the other's count as well.
    same_event = "event" in ours.keys() & theirs.keys()
    if _has_own_condition(first, second, same_event) or _has_own_condition(second, first, same_event):
        found.add("wording")
    return found


def _scale(fact: Fact) -> list[str]:
    """The "in thousands" of a table's caption or header, which its amounts do not repeat."""
    if fact.sentence.row < 0:
        return []
    tree, section = fact.document.tree, fact.sentence.section
    caption = tree.sections[section - 1].text_content[-200:] if section else ""
    return lexicon.pattern("scaled_table").findall(fold(f"{caption}\t{tree.column_name(section)}"))[:1]


def _other_origins(first: Fact, second: Fact) -> set[str]:
    """Both values are reckoned from something, and neither place has all the words of the other's."""
    found = set()
    for name, pattern in lexicon.patterns("reckoned_from").items():
        kind, respect = name.split()
        if first.kind == kind and (ours := _origin(first, pattern)) and (theirs := _origin(second, pattern)):
            shared = ours <= _origin_words(second, theirs) or theirs <= _origin_words(first, ours)
            found |= set() if shared else {respect}
    return found


def _origin(fact: Fact, pattern: re.Pattern[str]) -> frozenset[str]:
    text = fact.sentence.folded.replace("§", " ")
    match = pattern.search(f"{text[: fact.start]}§{text[fact.end :]}")
    return word_terms(match[match.lastindex or 0]) if match else frozenset()


def _origin_words(fact: Fact, own: frozenset[str]) -> frozenset[str]:
    synonyms = glossary.synonyms(fact.sentence.folded)
    others = (word for phrase, words in synonyms.items() if word_terms(phrase) & own for word in words)
    return own | word_terms(",".join(others))


def _has_own_condition(fact: Fact, other: Fact, same_event: bool) -> bool:
    """Has a row a condition of which the clause has no word, or do the two swap one English word for another?"""
    ours, theirs = _other_words(fact, other), _other_words(other, fact)
    lacking, instead = ours - _with_synonyms(other), theirs - _with_synonyms(fact)
    if not lacking or not instead:
        return False
    swapped = len(lacking) == len(instead) == 1 and all(term.isascii() for term in lacking | instead)
    return swapped or (fact.in_table and lacking == ours and not same_event)


def _other_words(fact: Fact, other: Fact) -> frozenset[str]:
    """The words around a value that are neither a name, a column's heading, a remark nor a figure."""
    tree, sentence = fact.document.tree, fact.sentence
    start = sentence.folded.find(fact.surroundings)
    parts = [
        part[0].replace(fact.name or "\0", ",").replace(other.name or "\0", ",")
        for part in _CELL.finditer(fact.wordless, start, start + len(fact.surroundings))
        if not (fact.in_table and _is_remark(tree.column_name(sentence.section, sentence.start + part.start())))
    ]
    words = word_terms(lexicon.pattern("connectives").sub(",", ",".join(parts)))
    known = (
        lexicon.words("generic_items")
        | fact.name_terms
        | other.name_terms
        | word_terms(f"{fact.column},{other.column}")
    )
    return frozenset(term for term in words - known if not term[0].isdigit())


def _is_remark(heading: str) -> bool:
    return fold(heading) in lexicon.words("remark_columns")


def _with_synonyms(fact: Fact) -> frozenset[str]:
    others = (word for words in glossary.synonyms(fact.sentence.folded).values() for word in words)
    return fact.sentence.terms | word_terms(",".join(others))


def _words(fact: Fact) -> str:
    return f"{fact.surroundings}\t{fact.column}"


def qualifiers_in(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, pattern in lexicon.patterns("qualifiers").items():
        respect, _, value = name.partition(": ")
        for match in pattern.finditer(text):
            found.setdefault(respect, set()).add(
                (match[match.lastindex] if match.lastindex else "") if value == "*" else value
            )
    return found
