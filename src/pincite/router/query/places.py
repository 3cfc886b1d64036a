"""Find the addresses in a question or a clause, and look them up in the documents' trees."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pincite.language import lexicon
from pincite.language.labels import Label, find_labels, label_number
from pincite.language.patterns import deferred
from pincite.router.query.addresses import find_label, find_titled, find_unlisted, nearest
from pincite.router.query.amendment_names import WORDS, find_amendment, number_of
from pincite.router.route import NamedPlace, Target
from pincite.shards.document import OpenDocument

_INWARDS = deferred(r"[ ,]?(?:的|里的?|中的?|之|正文)?[ 《》\"]{0,2}")
_OUTWARDS = deferred(r" (?:of|in|to|under) (?:the )?")
_MEASURE = r" ?[%‰万亿元倍个天年米]|[a-z]| (?:million|billion|per|times|years|months|days)"
_BARE_NUMBER = deferred(rf"(?<![\d.a-z$¥])\d{{1,2}}(?:\.\d{{1,2}})+(?![\d.]*\d|{_MEASURE})")
_BARE_LABEL = deferred(r"(?<![\w.$])\d{1,2}(?:\([a-z]{1,3}\))+|\b[ivx]{2,5}\b")
_QUOTED_TITLE = deferred(r"《([^《》]{2,30})》")
_MOST_TITLED = 8
_DEPTH = {"attachment": 0, "volume": 0, "part": 1, "chapter": 2, "section": 3, "article": 4, "clause": 4, "item": 5}


@dataclass(frozen=True)
class _Step:
    start: int
    end: int
    label: Label | None = None
    heading: str = ""  # a pattern for the heading of a part that has a name and no number
    targets: tuple[Target, ...] | None = None  # of an amendment, which is looked up by itself


@cache
def _parts() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(called), heading) for called, heading in lexicon.table("parts").items()]


def find_places(
    text: str, documents: Sequence[OpenDocument], *, titles: bool = False, origin: Target | None = None
) -> list[NamedPlace]:
    """The places that a folded text names. With `titles`, any heading that it quotes is one too.

    `origin` is where the text stands, if it is a clause: of several places with one label it means the closest.
    """
    places: list[NamedPlace] = []
    previous: list[_Step] = []
    resolved: dict[tuple[str, ...], tuple[list[Target], list[Target]]] = {}

    def resolve(chain: list[_Step]) -> tuple[list[Target], list[Target]]:
        key = tuple(f"{text[step.start : step.end]}{step.label and step.label.kind}" for step in chain)
        resolved[key] = resolved.get(key) or _resolve(chain, documents, is_question=not origin)
        return resolved[key]

    steps = _steps(text, documents if titles else (), () if origin else documents)
    for chain in _chains(text, steps, lambda chain: bool(resolve(chain)[0]), compares=titles and not origin):
        span = min(step.start for step in chain), max(step.end for step in chain)
        is_joined = places and lexicon.pattern("conjunction").fullmatch(text[places[-1].span[1] : span[0]].strip())
        if is_joined and resolve(continued := _continuing(previous, chain))[0]:
            chain = continued
        targets, close = resolve(chain)
        # "After Amendment No. 2, what is the price?" may be answered outside that amendment.
        numbered = any(step.label or (step.targets is not None and (titles or not targets)) for step in chain)
        if origin and numbered and len(targets) > 1:
            targets = _closest(targets, origin)
        if targets or numbered or origin:
            places.append(NamedPlace(text[span[0] : span[1]], span, tuple(targets), numbered, tuple(close)))
        previous = chain
    return places


def _steps(text: str, titled: Sequence[OpenDocument], amended: Sequence[OpenDocument]) -> list[_Step]:
    named = [_Step(*found.span(), heading=heading) for called, heading in _parts() for found in called.finditer(text)]
    # 前附表3.3.1 is a row of the 前附表, and no 附表 3.3.1.
    masked = lexicon.pattern("no_label").sub(lambda found: " " * len(found[0]), text)
    steps = [_Step(label.start, label.end, label) for label in find_labels(masked)]
    for name in WORDS["amendment"].finditer(text) if amended else ():
        steps = [step for step in steps if not (step.start < name.end() and name.start() < step.end)]
        if (targets := find_amendment(number_of(name), amended)) is not None:
            steps.append(_Step(*name.span(), targets=tuple(targets)))
    steps += _listed(text, steps)
    if titled:
        named += [_Step(*found.span(1), heading=re.escape(found[1])) for found in _QUOTED_TITLE.finditer(text)]
        is_short_of_places = len(_chains(text, sorted([*steps, *named], key=lambda step: step.start))) < 2
        named += [
            _Step(*found.span(), heading=f"^{re.escape(title.replace(' ', '') if not title.isascii() else title)}$")
            for document in titled[:_MOST_TITLED]
            for section, title in document.tree.titles.items()
            if document.tree.sections[section].section_type == "attachment" and len(title) > 3
            if (found := re.search(f"{re.escape(title.removesuffix('表') if len(title) > 6 else title)}表?", text))
            # A title may be the subject too, unless a place is lacking, or it holds the name of one.
            if is_short_of_places or any(found.start() < own.end <= found.end() for own in named)
        ]
        named = [step for step in named if not _only_describes(text, step, steps)]
    named.sort(key=lambda step: step.start - step.end)
    for step in named:
        if not any(other.start < step.end and step.start < other.end for other in steps):
            steps.append(step)
    for found in _BARE_NUMBER.finditer(text):
        follows = any(0 <= found.start() - step.end <= 1 for step in steps)
        introduced = lexicon.pattern("before_address").search(text, 0, found.start())
        if (follows or introduced) and not any(step.start <= found.start() < step.end for step in steps):
            steps.append(_Step(*found.span(), Label(*found.span(), "clause", label_number(found[0]))))
    return sorted([*steps, *_without_their_word(text, steps, titled)], key=lambda step: step.start)


def _without_their_word(text: str, steps: Sequence[_Step], documents: Sequence[OpenDocument]) -> Iterator[_Step]:
    """As in "Do 8(a) and IX agree?". These may be anything, so they are places only where the documents have them."""
    scopes = [Target(document, 0, len(document.parse.text), -1) for document in documents]
    for found in _BARE_LABEL.finditer(text):
        is_free = not any(step.start < found.end() and found.start() < step.end for step in steps)
        for label in find_labels(f"section {found[0]}")[:1] if is_free else ():
            if lexicon.pattern("before_address").search(text, 0, found.start()) and find_label(label, scopes):
                yield _Step(*found.span(), label)


def _only_describes(text: str, part: _Step, labelled: Sequence[_Step]) -> bool:
    """Beside an attachment, the name of a part may be its title in brackets, or what it is compared on."""
    ends = [step.end for step in labelled if step.label and step.label.kind == "attachment"]
    if any(text.startswith("(", end) and end + 1 <= part.start < text.find(")", end) for end in ends):
        return True
    if not ends or WORDS["the_contract"].fullmatch(text, part.start, part.end):
        return False
    wholes = (found.span() for found in WORDS["the_whole"].finditer(text))
    stands_apart = any(end < part.start - 1 or start > part.end for start, end in wholes)
    return stands_apart and bool(WORDS["before_subject"].search(text, 0, part.start))


def _listed(text: str, steps: Sequence[_Step]) -> list[_Step]:
    """The numbers of a list that gives its word once: "Sections 3, 4 and 7", 第二、三章."""
    listed = []
    for step in steps:
        at = step.end
        while step.label and WORDS["plural_label"].match(text, step.start):
            if not (item := WORDS["listed_after"].match(text, at)):
                break
            listed.append(
                _Step(*item.span(1), replace(step.label, number=label_number(item[1]), items=(), letter=None))
            )
            at = item.end()
    for item in WORDS["listed_before"].finditer(text):
        listed += [_Step(*item.span(), label) for label in find_labels(f"第{item[1]}{item[2]}")]
    return listed


def _chains(
    text: str, steps: list[_Step], exists: Callable[[list[_Step]], bool] = bool, compares: bool = False
) -> list[list[_Step]]:
    """Steps that narrow one another, widest first: 第三章 第二节, or "Section 2 of Schedule 5"."""
    chains: list[list[_Step]] = []
    for before, step in zip([None, *steps], steps, strict=False):
        between = text[before.end : step.start] if before else "."
        if compares and len(chains) > 1 and step is steps[-1] and _is_subject(text, between, step):
            continue
        if _OUTWARDS.fullmatch(between):
            chains[-1].insert(0, step)
        elif before and _INWARDS.fullmatch(between) and _can_hold(before, step):
            # A comma may as well part the places of a list.
            is_apart = "," in between and (
                (compares and not (before.label and step.label)) or not exists([*chains[-1], step])
            )
            chains[-1:] = [chains[-1], [step]] if is_apart else [[*chains[-1], step]]
        else:
            chains.append([step])
    return chains


def _is_subject(text: str, between: str, step: _Step) -> bool:
    return not lexicon.pattern("conjunction").search(between) and bool(
        WORDS["also_a_subject"].fullmatch(text, step.start, step.end)
    )


def _can_hold(outer: _Step, inner: _Step) -> bool:
    if inner.targets is not None:
        return False
    if not (outer.label and inner.label):
        return True
    if inner.label.kind == "attachment":
        return outer.label.kind in ("volume", "part", "chapter")
    return _DEPTH[outer.label.kind] < _DEPTH[inner.label.kind]


def _continuing(previous: list[_Step], chain: list[_Step]) -> list[_Step]:
    """In 第三章第二节和第四节, the second place is in 第三章 too."""
    last, first = previous[-1].label, chain[0].label
    return previous[:-1] + chain if last and first and last.kind == first.kind != "attachment" else chain


def _resolve(
    chain: list[_Step], documents: Sequence[OpenDocument], is_question: bool
) -> tuple[list[Target], list[Target]]:
    scopes = [Target(document, 0, len(document.parse.text), -1) for document in documents]
    narrowed = False
    for position, step in enumerate(chain):
        if step.targets is not None:
            if not (found := list(step.targets)):
                return [], []
        elif step.label:
            found, after_part = find_label(step.label, scopes), position and chain[position - 1].heading
            # 前附表附录5 stands beside the 前附表, not in it. The outline may file the clauses of 须知 so too.
            is_beside = not found and after_part and _DEPTH[step.label.kind] <= _DEPTH["chapter"]
            found = found or (find_unlisted(step.label, scopes) if is_question and not is_beside else [])
            if is_beside or (not found and after_part and "." in step.label.number):
                return _resolve([*chain[: position - 1], *chain[position:]], documents, is_question)
            if not found:
                return [], nearest(step.label, scopes)
        else:
            own = [s for s in scopes if narrowed and re.search(step.heading, s.document.tree.titles.get(s.section, ""))]
            found = own or find_titled(re.compile(step.heading), scopes, whole=position + 1 < len(chain))
        scopes, narrowed = found or scopes, narrowed or bool(found)
    return (scopes if narrowed else []), []


def _closest(targets: list[Target], origin: Target) -> list[Target]:
    tree = origin.document.tree
    for above in tree.lineage(origin.section):
        section = tree.sections[above]
        around = Target(origin.document, section.start, section.subtree_end, above)
        if inside := [target for target in targets if around.holds(target.document, target.start)]:
            return inside
    return [target for target in targets if target.document is origin.document] or targets


def describe(target: Target) -> str:
    if target.section < 0:
        return target.document.ref.name
    tree = target.document.tree
    return " > ".join(name[:40] for name in tree.path(target.section)[-3:]) or target.document.ref.name
