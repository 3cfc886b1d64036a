"""Looking again: a search in the model's own words, a place that it opens, or the outline."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pincite.answer.readers.language_model.replies import Shape
from pincite.context.builder import Context
from pincite.language.folding import fold
from pincite.language.tokens import estimate_tokens
from pincite.router.query.places import find_places
from pincite.router.query.search import build_search
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Hit, Target, interleaved
from pincite.shards.document import OpenDocument

_FOUND, _MOST_KEPT, _MOST_OPENED, _MOST_AT_ONCE = 12, 30, 2, 3
_LONGEST_WORDS, _LONGEST_HEADING = 200, 60
_OUTLINE_SHARE, _MOST_MARKED = 0.4, 80


def looked(context: Context, said: Shape) -> tuple[Context, str]:
    """The context after the look, and what the model is told of it."""
    route, words = context.route, " ".join((said.words or "").split())[:_LONGEST_WORDS]
    names = [*said.ids, *(own.id for pair in getattr(said, "pairs", ()) for own in (pair.first, pair.second))]
    kept = [target_of(context.sentences[name]) for name in names[:_MOST_KEPT] if name in context.sentences]
    if said.kind == "outline":
        outline = _outline(route.query.documents, int(_OUTLINE_SHARE * context.budget))
        return replace(context, asked_for=tuple(kept)), f"The outline:\n{outline}"
    found: list[list[Hit]] = []
    for own in map(str.strip, words.replace("；", ";").split(";", _MOST_AT_ONCE - 1)):
        if said.kind == "open" and (opened := _opened(context, own)):
            kept += opened
        elif own and not any(map(str.isalnum, own)):
            kept += _marked(route.query.documents, own)
        elif own:
            ranking = rank(build_search(fold(own)), route.query.documents)
            found += [*(ranking.best(side.targets, _FOUND) for side in route.sides), ranking.best(count=_FOUND)]
    hits = interleaved([interleaved(found)[:_FOUND] + route.hits])
    done = "opened" if said.kind == "open" and not found else "searched for"
    return replace(context, route=replace(route, hits=hits), asked_for=tuple(kept)), f"You {done}: {words}"


def target_of(found: Evidence) -> Target:
    return Target(found.document, found.sentence.start, found.sentence.end, found.sentence.section)


def _marked(documents: Sequence[OpenDocument], mark: str) -> list[Target]:
    """No index holds a mark such as ★."""
    found = (
        Target(document, *own.span(), -1)
        for document in documents
        for own in re.finditer(re.escape(mark), document.parse.text)
    )
    return list(islice(found, _MOST_MARKED))


def _opened(context: Context, words: str) -> list[Target]:
    documents = context.route.query.documents
    if found := context.sentences.get(words):
        return [replace(target_of(found), end=len(found.document.parse.text))]
    wanted = "".join(fold(words).split())
    # A statement's title may be set like any other line, with the table as its sibling.
    named = [
        Target(document, own.start, own.subtree_end if own.subtree_end > own.end else len(document.parse.text), at)
        for document in documents
        for at, own in enumerate(document.tree.sections)
        if document.tree.is_heading(at) or (own.section_type == "paragraph" and own.end - own.start < 2 * len(words))
        if wanted and wanted in "".join(fold(own.text_content).split())
    ]
    headed = [own for own in named if own.document.tree.is_heading(own.section)] or named
    addressed = (place.targets for own in (words, f"clause {words}") for place in find_places(fold(own), documents))
    targets = list(next(filter(None, addressed), headed))
    return sorted(targets, key=lambda target: target.start - target.end)[:_MOST_OPENED]


def _outline(documents: tuple[OpenDocument, ...], room: int) -> str:
    """As many levels as fit; of a first level that does not, its start."""
    lines = []
    for document in documents:
        tree = document.tree
        lines.append((0, f"Document: {document.ref.name}"))
        for position in tree.titles:
            heading = " ".join(tree.sections[position].text_content.split())[:_LONGEST_HEADING]
            lines.append((len(tree.headings_over(position)), heading))
    kept = []
    for at in sorted(range(len(lines)), key=lambda at: lines[at][0]):
        if (room := room - estimate_tokens(lines[at][1]) - 2) < 0:
            break
        kept.append(at)
    return "\n".join(" " * lines[at][0] + lines[at][1] for at in sorted(kept))
