"""References that give a number and a title which belong to two different parts."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from pincite.model.answer import Finding
from pincite.review.body import MOST_CITED, WORDS, Body, Mention, cite_words, printed
from pincite.review.directory import Part, division, readings, spelling

_RESEMBLING = 60  # of 100
_REACH = 40


def against_numbers(body: Body) -> Iterator[Finding]:
    wrong: dict[tuple[str, Part], list[Mention]] = {}
    for mention in body.mentions:
        body.pulse()
        if meant := misnumbered(body, mention):
            wrong.setdefault((mention.label.number, meant), []).append(mention)
    for (_, meant), mentions in wrong.items():
        first, heading = mentions[0], meant.section
        span = heading.start, min(heading.end, heading.start + 2 * _REACH)
        citations = [cite_words(each.document, each.span, 1) for each in mentions[:MOST_CITED]]
        yield body.finding(
            "mismatched_reference",
            "mismatched",
            [*citations, meant.document.cite(*span, side=2)],
            place=printed(first.document, first.span),
            label=heading.label,
        )


def titles_given(mention: Mention) -> list[str]:
    """The words beside a label that may be its title."""
    text, label = mention.sentence.folded, mention.label
    after = WORDS["title_after"].match(text, label.end)
    before = WORDS["title_before"].search(text, max(0, label.start - _REACH), label.start)
    return [found[found.lastindex or 0] for found in (after, before) if found]


def misnumbered(body: Body, mention: Mention) -> Part | None:
    """The part that bears the title which a reference gives, if the part with its number does not."""
    label, directory = mention.label, body.directory
    titles = [title for title in map(spelling, titles_given(mention)) if len(title) > 3]
    if not titles or label.items or division(label) == "item" or (mention.opens_line and not _is_listed(mention)):
        return None
    # After a number such as 3.2, Chinese quotes the clause's words and gives it no title.
    has_titles = WORDS["clause_word"].match(label.style) and (label.style.isalpha() or titles[0].isascii())
    if division(label) == "clause" and not has_titles:
        return None
    own = directory.bearers(mention.document, label)
    if any(_resembles(title, part.title) for title in titles for part in own):
        return None
    if not own and len(body.documents) > 1 and (division(label), label.number) in directory.numbered:
        return None
    others = [part for title in titles for part in directory.titled(mention.document, label, title)]
    numbers = {part.section.number or "" for part in others}
    if len(numbers) != 1 or any(_holds(body, part, title) for title in titles for part in own):
        return None
    (number,) = numbers
    return (
        None
        if any(f"{number}.".startswith(f"{n}.") or n.startswith(f"{number}.") for n in readings(label))
        else others[0]
    )


def _is_listed(mention: Mention) -> bool:
    """A line of a list of chapters, and no heading that the outline missed."""
    return mention.label.kind != "attachment" and mention.sentence.folded.endswith((";", "。"))


def _resembles(given: str, title: str) -> bool:
    return not title or fuzz.partial_ratio(given, title) >= _RESEMBLING


def _holds(body: Body, part: Part, title: str) -> bool:
    """A reference may name a form or a heading inside the part."""
    lines = body.folded(part.document)[part.section.start : part.section.subtree_end].split("\n")
    return any(title in spelling(line) for line in lines if len(line) < _REACH or title.isascii())
