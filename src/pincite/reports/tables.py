"""Tables that can be written alike as a workbook, a Word file or a web page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pincite.model.answer import SignOff

Style = Literal["plain", "strong", "struck"]
SHADES = {"substantive": "FDE2E0", "wording": "FFF6D6", "numbering": "E4EEF9", "trouble": "E3E3E3"}


class Text(NamedTuple):
    words: str
    place: str = ""
    style: Style = "plain"


Cell = Sequence[Text]  # each starts a new line


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    shades: Mapping[int, str] = field(default_factory=dict)  # by column


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[tuple[str, int]]  # each name with its share of the width, in hundredths
    rows: Sequence[Row]
    remarks: Sequence[str] = ()


def plain(*lines: str) -> list[Text]:
    return [Text(line) for line in lines if line]


def is_overruled(sign_off: SignOff | None) -> bool:
    """Whether a person has corrected what the machine says, or dismissed it as it now stands."""
    return bool(sign_off and (sign_off.value or (sign_off.decision == "dismissed" and not sign_off.outdated)))
