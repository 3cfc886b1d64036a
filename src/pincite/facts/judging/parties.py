"""Who a statement says must pay, act or own, by whatever name it calls them."""

import re
from collections import Counter
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from pincite.facts.judging.words import WORDS
from pincite.language.folding import fold
from pincite.shards.document import OpenDocument

_ACTS = re.compile(r"\b([A-Z][A-Za-z]{2,})['’]?s? (?:shall|will|may|must|agrees|hereby|represents|warrants)\b")
_ACTS_IN_CHINESE = re.compile(r"(?:^|(?<=[\W\d]))([一-龥]{2}[方商人]|公司)(?:应|须|不得|有权|负责)")
_LETTERED = re.compile("[甲乙]方")
_OPENING, _LONGEST_INTRODUCTION, _MOST_NAMES, _LEAST_ACTS = 1500, 70, 5, 3


@dataclass(frozen=True)
class Mention:
    party: str
    start: int
    bears: bool  # "by the Seller", 由乙方承担


class Parties:
    """A document's own names for them, besides those that any deal has."""

    def __init__(self, text: str) -> None:
        self._patterns = {party: re.compile(names) for party, names in WORDS.tables["parties"].items()}
        acting = Counter(name.lower() for name in [*_ACTS.findall(text), *_ACTS_IN_CHINESE.findall(text)])
        for name, count in acting.most_common(3 * _MOST_NAMES):
            is_new = not WORDS["not_a_party"].fullmatch(name) and not self._roles(name)
            if is_new and count >= _LEAST_ACTS and len(self._patterns) < len(WORDS.tables["parties"]) + _MOST_NAMES:
                self._patterns[name] = re.compile(rf"\b{name}\b" if name.isascii() else name)
        self._lettered: dict[str, str] = {}  # 甲方 is the buyer, unless it is introduced as something else
        for line in fold(text[:_OPENING]).splitlines():
            letters, roles = set(_LETTERED.findall(line)), self._roles(_LETTERED.sub("", line))
            if len(letters) == len(roles) == 1 and len(line) <= _LONGEST_INTRODUCTION:
                self._lettered.setdefault(letters.pop(), roles[0])

    def _roles(self, folded: str) -> list[str]:
        return [party for party, pattern in self._patterns.items() if pattern.search(folded)]

    def mentions(self, folded: str) -> list[Mention]:
        found = [
            Mention(
                self._lettered.get(name[0], party),
                name.start(),
                bool(
                    WORDS["before_bearer"].search(folded, max(0, name.start() - 30), name.start())
                    or WORDS["after_bearer"].match(folded, name.end())
                ),
            )
            for party, pattern in self._patterns.items()
            for name in pattern.finditer(folded)
        ]
        return sorted(found, key=lambda mention: mention.start)

    def masked(self, folded: str) -> str:
        """With one sign for each party, so that a change of name is no change."""
        order = list(self._patterns)
        for party, pattern in self._patterns.items():
            for name in sorted({found[0] for found in pattern.finditer(folded)}) if party != "both" else ():
                folded = folded.replace(name, chr(ord("α") + order.index(self._lettered.get(name, party))))
        return folded


_known: WeakKeyDictionary[OpenDocument, Parties] = WeakKeyDictionary()


def parties_of(document: OpenDocument) -> Parties:
    if document not in _known:
        _known[document] = Parties(document.parse.text)
    return _known[document]


def bearer(mentions: list[Mention]) -> str | None:
    """The one that is marked as bearing it, or else the first that is named."""
    return next((mention.party for mention in sorted(mentions, key=lambda mention: not mention.bears)), None)
