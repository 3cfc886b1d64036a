"""A sheet's cells as tables, with the lone cells around them as paragraphs."""

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pincite.docparser.layout import Block, Line, Paragraph, Table, TableCell

Rows = dict[int, dict[int, str]]  # the cells that hold something, by row and column
Merges = dict[tuple[int, int], tuple[int, int]]  # from the first row and column to the last
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_MOST_ROWS_ABOVE = 8


@dataclass(slots=True)
class _Run:
    rows: list[int] = field(default_factory=list)
    columns: set[int] = field(default_factory=set)


def blocks_of(rows: Rows, merges: Merges) -> list[Block]:
    blocks: list[Block] = []
    for numbers in _runs(rows):
        # Lone cells above the header and below the last row are titles and notes, unless a merge ties them in.
        tied = [
            index
            for index, number in enumerate(numbers)
            if len(rows[number]) > 1 or any(merges.get((number, at), (number,))[0] > number for at in rows[number])
        ]
        first, last = (tied[0], tied[-1] + 1) if tied else (len(numbers), len(numbers))
        while last < len(numbers) and min(rows[numbers[last]]) > min(rows[numbers[first]]):
            last += 1
        header = first + _rows_above_header(numbers[first:last], rows, merges)
        # Of the rows above the column names, the last may name groups of them. The others describe the file.
        grouped = header > first and not re.search(r"[\d:：#]", "".join(rows[numbers[header - 1]].values()))
        first = header - grouped
        blocks += _paragraphs(" ".join(rows[number].values()) for number in numbers[:first])
        if grouped:
            blocks.append(
                _table(numbers[first:last], rows, merges | _groups(numbers[first], rows, rows[numbers[header]]), 2)
            )
        elif tied:
            blocks.append(_table(numbers[first:last], rows, merges, None))
        blocks += _paragraphs(text for number in numbers[last:] for text in rows[number].values())
    return blocks


def _rows_above_header(numbers: list[int], rows: Rows, merges: Merges) -> int:
    """Exports have no merged cells, so rows with gaps may stand above the first that names a column of figures."""
    for at, number in enumerate(numbers[: min(_MOST_ROWS_ABOVE, len(numbers) - 1)]):
        row, below = rows[number], rows[numbers[at + 1]]
        if any((number, column) in merges for column in row):
            break
        if len(row) > 2 and row.keys() >= below.keys() and not any(map(_FIGURE.fullmatch, row.values())):
            is_fuller = all(len(rows[above]) < len(row) for above in numbers[:at])
            return at if is_fuller and any(re.search(r"\d", text) for text in below.values()) else 0
    return 0


def _groups(number: int, rows: Rows, names: dict[int, str]) -> Merges:
    """Each name in row `number` reaches up to the next."""
    return {(number, start): (number, end - 1) for start, end in pairwise([*rows[number], max(names) + 1])}


def _runs(rows: Rows) -> list[list[int]]:
    """Empty rows part tables, unless what follows them is more figures in the same columns."""
    runs: list[_Run] = []
    for _, group in groupby(enumerate(rows), key=lambda item: item[1] - item[0]):
        numbers = [number for _, number in group if rows[number]]
        if not numbers:
            continue
        first = rows[numbers[0]]
        has_figure = any(_FIGURE.fullmatch(text) for text in first.values())
        if not (runs and len(first) > 1 and has_figure and first.keys() <= runs[-1].columns):
            runs.append(_Run())
        runs[-1].rows += numbers
        runs[-1].columns.update(column for number in numbers for column in rows[number])
    return [run.rows for run in runs]


def _table(numbers: list[int], rows: Rows, merges: Merges, header_rows: int | None) -> Table:
    columns = sorted({column for number in numbers for column in rows[number]})
    covered: set[tuple[int, int]] = set()
    table = Table([], header_rows)
    for index, number in enumerate(numbers):
        table.rows.append([])
        for place, column in enumerate(columns):
            if (number, column) in covered:
                continue
            cell = TableCell(_paragraphs([rows[number].get(column, "")]), place)
            if merge := merges.get((number, column)):
                down, across = numbers[index : bisect(numbers, merge[0])], columns[place : bisect(columns, merge[1])]
                cell.row_span, cell.column_span = max(len(down), 1), max(len(across), 1)
                covered.update((row, at) for row in down for at in across)
            table.rows[-1].append(cell)
    return table


def _paragraphs(texts: Iterable[str]) -> list[Paragraph]:
    lines = (line.replace("\t", " ").strip() for text in texts for line in text.splitlines())
    return [Paragraph([Line(line)]) for line in lines if line]
