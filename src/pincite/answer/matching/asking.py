"""Whether a question asks which documents, by a fitted function of its shape."""

import re
from functools import cache
from itertools import groupby
from typing import Literal

from pincite.answer.matching.kinds import kinds_of
from pincite.answer.matching.words import ASKING
from pincite.backends import fitted
from pincite.language import lexicon
from pincite.language.folding import cut_out, fold, plain
from pincite.language.labels import find_labels
from pincite.router.query.spelling import nearest

# A list of documents; yes or no, or a bare subject, with no document named; anything else.
Asks = Literal["which", "any", "other"]
ASKS: tuple[Asks, ...] = ("which", "any", "other")
_NAMINGS = {
    "contracts": {"contracts", "zh_contract", "these", "anything"},
    "papers": {"papers", "zh_paper", "contract", "parties"},
    "who or where": {"who", "where"},
    "which": {"which", "how_many", "any"},
}
_PICKING = {"which", "which_one", "how_many", "any", "listing"}
_RELATIVE = {"that", "which", "where", "with"}
_PLAIN = ("word", "plural", "participle")
_HEAD, _TAIL = 5, 3
_RUN = 0.4  # runs are many, and each is seldom seen, so the fit holds their weights back more than those of cues
_FRAME_WORDS = ("which", "many", "contract", "contracts", "agreement", "agreements", "document", "documents")


def asks(question: str) -> dict[Asks, float]:
    signals = shape_signals(question)
    logits = [fitted.logit(f"asking/{kind}", signals) for kind in ASKS[:-1]]
    return dict(zip(ASKS, fitted.chances([*logits, 0.0]).tolist(), strict=True))


def tidied(question: str) -> str:
    """On one line, without its greeting, and with slips mended in the words that frame it."""
    written = re.sub(r"(?i)\b[a-z]{4,11}\b", _mended, " ".join(plain(question).split()))
    return without("polite", written).rstrip(" .?!。")


def without(pattern: str, written: str) -> str:
    return cut_out(ASKING[pattern], written)


def _mended(word: re.Match[str]) -> str:
    typed = word[0].lower()
    if typed in _FRAME_WORDS or ASKING["no_slip"].fullmatch(typed):
        return word[0]
    return next(iter(nearest(typed, _FRAME_WORDS)), word[0])


def shape_signals(question: str) -> dict[str, float]:
    """The classes of the words at its ends and around its documents, so that no weight rests on a clause's subject."""
    written = tidied(question)
    text = fold(written)
    documents = documents_in(text)
    start, end = documents.span() if documents else (0, 0)
    before, named, after = (_shape(written, *span) for span in ((0, start), (start, end), (end, len(text))))
    if "contracts" in before and _NAMINGS["which"] & set(named):  # "Among the leases, which…"
        named.insert(0, "these")
    naming = next((name for name, own in _NAMINGS.items() if own & set(named)), "nothing")
    picks = naming == "contracts" and (_PICKING & {*named, *before[-2:]} or _RELATIVE & {*after[:1]})
    whole = ["^", *before, *named, *after, "$"]
    ends = (whole[:_HEAD], whole[-_TAIL:], [*before[-1:], *named, *after[:2]])
    runs = (" ".join(own[at : at + size]) for own in ends for size in (1, 2, 3) for at in range(len(own) - size + 1))
    anywhere: dict[str, object] = {name: ASKING[name].search(text) for name in ("ranks", "to_hand_in")}
    anywhere["place"] = find_labels(text)
    by_naming = {
        **anywhere,
        **{name: lexicon.pattern(name).search(text) for name in ("compare", "closed_question")},
        **{name: name in before + after for name in ("name", "year", "owner", "each", "what", "how", "anything", "we")},
        "one_document": ASKING["one_document"].search(text),
        "topic": kinds_of(text),
        "bias": True,
    }
    # "Which contracts say what…" and "What do the contracts say…" share their words, so each way has its own weights.
    way = f"{naming}, picked" if picks else naming
    cues = [
        *(name for name in anywhere if anywhere[name]),
        *(f"{way}: {name}" for name in by_naming if by_naming[name]),
    ]
    return dict.fromkeys((f"{way}: {run}" for run in runs), _RUN) | dict.fromkeys(cues, 1.0)


def only_asks_who(question: str) -> bool:
    """Of a handful of documents, "Who owns the designs?" wants a name, and no list of them."""
    documents = documents_in(text := fold(written := tidied(question)))
    named = set(_shape(written, *documents.span())) if documents else set()
    return bool(named & _NAMINGS["who or where"]) and not _NAMINGS["contracts"].intersection(
        _shape(written, 0, len(text))
    )


def documents_in(text: str) -> re.Match[str] | None:
    """The words of a folded question that stand for the documents."""
    return next(filter(None, (pattern.search(text) for pattern in ASKING.lines("documents"))), None)


def _shape(written: str, start: int, end: int) -> list[str]:
    names = {name.start() for name in ASKING["name"].finditer(written)}
    words = _classes().finditer(fold(written), start, end)
    classes = ("name" if own.start() in names and own.lastgroup in _PLAIN else str(own.lastgroup) for own in words)
    return [own for own, _ in groupby(classes)]


@cache
def _classes() -> re.Pattern[str]:
    classes = ASKING.tables["classes"].items()
    return re.compile("|".join(f"(?P<{name}>{ASKING.filled(words)})" for name, words in classes))
