"""An amendment may take back an item of an earlier one. What that item had replaced then holds again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.facts.amendments.changes import WORDS, Change
from pincite.facts.amendments.earlier import item_number
from pincite.facts.amendments.families import serial_in, serial_of
from pincite.language.folding import fold
from pincite.language.labels import label_number
from pincite.router.query.amendment_names import own_names
from pincite.shards.document import OpenDocument


@dataclass(frozen=True)
class Withdrawal:
    change: Change  # which no longer counts
    by: Change


def withdrawals(changes: Sequence[Change], amendments: Sequence[OpenDocument]) -> Iterator[Withdrawal]:
    """Both are in their order. An item that also gives a new value replaces, and takes nothing back."""
    for order, amendment in enumerate(amendments):
        text = amendment.parse.text
        for own in _of(amendment, changes):
            said, line = fold(text[slice(*own.words.span)]), text.rfind("\n", 0, own.words.start)
            beside = (each for each in _of(amendment, changes) if text.rfind("\n", 0, each.words.start) == line)
            if not _takes_back(own, said) or any(each.values for each in beside):
                continue
            for name in (name for name in WORDS["amendment_name"].finditer(said) if name.lastindex):
                if len(meant := _named(name[0], amendments[:order])) == 1:
                    items = _item(label_number(name[name.lastindex or 0]), meant[0], changes)
                    yield from (Withdrawal(each, own) for each in items)


def _takes_back(change: Change, said: str) -> bool:
    """All of the item."""
    if change.kind == "delete" and not change.quoted:
        return not WORDS["part_of_clause"].search(said)
    return bool(WORDS["takes_back"].search(said))


def _of(amendment: OpenDocument, changes: Sequence[Change]) -> list[Change]:
    return [own for own in changes if own.words.parse_id == amendment.ref.parse_id]


def _item(number: str, amendment: OpenDocument, changes: Sequence[Change]) -> list[Change]:
    return [own for own in _of(amendment, changes) if item_number(amendment, own.words.start) == number]


def _named(name: str, earlier: Sequence[OpenDocument]) -> Sequence[OpenDocument]:
    """By its number, or else by the word that it is called by: 答疑纪要 is not the 更正公告."""
    if (serial := serial_in(name)) is not None:
        return [own for own in earlier if serial_of(own) == serial]
    return [own for own in earlier if any(name[:2] in each for each in own_names(own))] if earlier[1:] else earlier
