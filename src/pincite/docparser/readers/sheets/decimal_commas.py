"""Numbers as continental spreadsheets export them. Only their column shows that 1,500 is one and a half."""

import re
from collections import defaultdict

from pincite.docparser.readers.sheets.cells import Rows

_UNIT = r"[^\d,.]{0,5}"
_WITH_COMMA = re.compile(rf"({_UNIT})(\d{{1,3}}(?:[. \xa0\u202f'’]\d{{3}})+(?:,\d+)?|\d+(?:,\d+)?)({_UNIT})")
_ONLY_COMMA = re.compile(r"[. \xa0\u202f'’]\d{3},\d|,(?:\d\d?|\d{4,})(?!\d)|(?:\d{4}|\b0),\d|\.\d{3}\.\d{3}")
_ONLY_POINT = re.compile(rf"{_UNIT}(?:\d{{1,3}}(?:,\d{{3}})+(?:,\d{{3}}|\.\d+)|\d+\.(?:\d\d?|\d{{4,}})){_UNIT}")
_SWAPPED = str.maketrans({",": "."} | dict.fromkeys(". \xa0\u202f'’", ","))


def write_with_points(rows: Rows) -> bool:
    """Rewrites 46.000,50 as 46,000.50, and says whether there was any such number."""
    columns: dict[int, list[str]] = defaultdict(list)
    for row in rows.values():
        for column, text in row.items():
            columns[column].append(text.strip())
    with_point = {column for column, texts in columns.items() if any(map(_ONLY_POINT.fullmatch, texts))}
    with_comma = {
        column
        for column, texts in columns.items()
        if column not in with_point and any(_WITH_COMMA.fullmatch(text) and _ONLY_COMMA.search(text) for text in texts)
    }
    if not with_comma:
        return False
    # A first column of 1.1 and 1.2 numbers the rows. Any other with points leaves the undecided columns alone.
    chosen = with_comma if with_point - {min(columns)} else columns.keys() - with_point
    for row in rows.values():
        for column in row.keys() & chosen:
            if (found := _WITH_COMMA.fullmatch(row[column].strip())) and re.search("[.,]", found[2]):
                row[column] = found[1] + found[2].translate(_SWAPPED) + found[3]
    return True
