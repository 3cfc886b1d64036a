"""One number may mean two things: a floor or a ceiling, a rate by the day or the week, before an event or after."""

from pincite.answer.facts import Fact
from pincite.language import lexicon
from pincite.language.terms import word_terms

# Where these differ, even different numbers prove nothing: 1,000 a month is 12,000 a year.
RESCALING = frozenset({"per", "running total"})


def differing_qualifiers(first: Fact, second: Fact) -> set[str]:
    """The respects, named as in the lexicon, in which both facts say something and disagree."""
    texts = [_words(first), _words(second)]
    ours, theirs = map(_qualifiers, texts)
    found = {respect for respect in ours.keys() & theirs.keys() if ours[respect].isdisjoint(theirs[respect])}
    found |= (ours.keys() ^ theirs.keys()) & {"margin", "running total"}
    negated = [word_terms(",".join(lexicon.pattern("negated").findall(text))) for text in texts]
    if (negated[0] - negated[1]) & word_terms(texts[1]) or (negated[1] - negated[0]) & word_terms(texts[0]):
        found.add("negation")
    return found


def _words(fact: Fact) -> str:
    return f"{fact.surroundings}\t{fact.column}"


def _qualifiers(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, pattern in lexicon.patterns("qualifiers").items():
        respect, _, value = name.partition(": ")
        for match in pattern.finditer(text):
            found.setdefault(respect, set()).add(
                (match[match.lastindex] if match.lastindex else "") if value == "*" else value
            )
    return found
