"""Tables without upright rules, such as financial statements: columns from the gaps that rows share."""

import re
from itertools import pairwise
from statistics import median_low

from pincite.docparser.layout import Line
from pincite.docparser.pages.grid import Grid, GridCell
from pincite.docparser.pages.rows import Row, em, merged, row_of, sliced
from pincite.docparser.wrapping import ends_sentence, is_figure, is_wide, starts_with_bullet, starts_with_field
from pincite.language.labels import leading_label

_CURRENCY_AFTER_FIGURE = re.compile(r"(?<=[\d)—%]) (?=[$€£])")
_SIGNS_BEFORE, _SIGNS_AFTER = ("$", "€", "£", "¥", "￥", "(", "$(", "$ ("), ("%", ")", ")%", "%)", ") %")
_MOST_ROWS_BETWEEN = 4  # captions and wrapped labels between two rows of figures


def with_unruled_tables(rows: list[Row]) -> list[Row | Grid]:
    fields = [_fields(row) if len(row.parts) > 1 else row.parts for row in rows]
    items: list[Row | Grid] = []
    at = 0
    while at < len(rows):
        end = _end_of_table(rows, fields, at) if len(fields[at]) > 1 else at
        grid = _grid(rows[at:end], fields[at:end]) if end - at > 1 else None
        items.append(grid or rows[at])
        at = end if grid else at + 1
    return items


def _fields(row: Row) -> list[Line]:
    """A row's cells. A label or bullet goes with its text, and a currency sign with its figure."""
    parts = [piece for part in row.parts for piece in _split_at_currency(part)]
    groups = [[parts[0]]]
    for before, part in pairwise(parts):
        if _belong_together(before, part, len(parts)):
            groups[-1].append(part)
        else:
            groups.append([part])
    fields = [merged(group) for group in groups]
    if len(fields) > 1 and _is_marker(fields[0].text) and not is_figure(fields[1].text):
        is_near = fields[1].bbox[0] - fields[0].bbox[2] < 2.5 * em(fields[1])
        if len(fields) == 2 or (is_near and not fields[0].text.isdigit()):
            fields[:2] = [merged(fields[:2])]
    return [row.line] if len(fields) == 1 else fields


def _belong_together(before: Line, part: Line, count: int) -> bool:
    if before.text in _SIGNS_BEFORE or part.text in _SIGNS_AFTER or part.text[0] in "。，；":
        return True
    if is_figure(part.text) or part.text in _SIGNS_BEFORE:
        return False
    gap = (part.bbox[0] - before.bbox[2]) / em(part)
    if len(before.text) == 1 and is_wide(before.text):
        return gap < 3  # a word that is spaced out
    # Justified typewriter text has gaps of two or three spaces.
    return gap < (2 if part.text[0].islower() or len(before.text) > 25 else 1.4) and not (
        count > 3 and is_figure(before.text)
    )


def _split_at_currency(line: Line) -> list[Line]:
    marks = [0, *(match.start() for match in _CURRENCY_AFTER_FIGURE.finditer(line.text)), len(line.text)]
    if len(marks) == 2 or not is_figure(line.text[: marks[1]]):
        return [line]
    return [piece for start, end in pairwise(marks) if (piece := sliced(line, start, end))]


def _is_marker(text: str) -> bool:
    label = leading_label(f"{text} ")
    if label:
        return label.end >= len(text) - 1
    return (len(text) < 3 and text.isdigit()) or (len(text) == 1 and (starts_with_bullet(text) or text in "o.-–*"))


def _end_of_table(rows: list[Row], fields: list[list[Line]], start: int) -> int:
    end = start + 1
    for at in range(start + 1, len(rows)):
        row, line = rows[at], rows[at].line
        step = (row.middle - rows[at - 1].middle) / em(line)
        if step > 4.2 or at - end >= _MOST_ROWS_BETWEEN:
            break
        if len(fields[at]) > 1:
            end = at + 1
            continue
        second = fields[end - 1][1].bbox[0] if len(fields[end - 1]) > 1 else fields[end - 1][0].bbox[0]
        if at == end and step < 1.5 and line.bbox[0] > second - em(line):
            end = at + 1
        elif line.bbox[2] - line.bbox[0] > 0.72 * (row.right - row.left) or (leading_label(line.text) and line.bold):
            break
    return end


def _grid(rows: list[Row], fields: list[list[Line]]) -> Grid | None:
    split = [parts for parts in fields if len(parts) > 1]
    if len(split) < 2:
        return None
    figures = sum(any(is_figure(part.text) for part in parts[1:]) for parts in split)
    # The blanks of a form leave gaps too.
    if not figures and sum(starts_with_field(parts[0].text) for parts in split) > len(split) / 2:
        return None
    if not figures and len(split) < 3 and max(map(len, split)) < 3:
        return None
    if not figures and not _lines_up([parts[1] for parts in split]):
        return None
    columns = _columns(split)
    if len(columns) < 2:
        return None
    edges = [columns[0][0], *(right for _, right in columns)]
    cells: list[list[GridCell]] = []
    for at, parts in enumerate(fields):
        new = _row_cells(parts, columns)
        close = at > 0 and rows[at].middle - rows[at - 1].middle < 1.6 * em(rows[at].line)
        if not (close and _joined_to(cells[-1], new)):
            cells.append(new)
    top, bottom = rows[0].line.bbox[1], rows[-1].line.bbox[3]
    return Grid(cells, edges, (edges[0], top, edges[-1], bottom), ruled=False)


def _lines_up(lines: list[Line]) -> bool:
    for share in (0, 0.5, 1):
        places = [line.bbox[0] + share * (line.bbox[2] - line.bbox[0]) for line in lines]
        usual = median_low(places)
        if sum(abs(x - usual) < 0.6 * em(lines[0]) for x in places) > 0.6 * len(places):
            return True
    return False


def _columns(split: list[list[Line]]) -> list[tuple[float, float]]:
    """Where each column has ink: between the gaps that the fullest rows leave open."""
    counts = sorted(map(len, split))
    fullest = [parts for parts in split if len(parts) >= counts[len(counts) // 2]]
    marks = sorted(mark for parts in fullest for part in parts for mark in ((part.bbox[0], 1), (part.bbox[2], -1)))
    tolerated = len(fullest) // 6  # headers that span columns
    columns: list[tuple[float, float]] = []
    depth, start = 0, 0.0
    for x, change in marks:
        depth += change
        if change > 0 and depth == tolerated + 1:
            start = columns.pop()[0] if columns and x - columns[-1][1] <= 2 else x
        elif change < 0 and depth == tolerated:
            columns.append((start, x))
    return columns


def _columns_under(part: Line, columns: list[tuple[float, float]]) -> tuple[int, int]:
    x0, _, x1, _ = part.bbox
    if is_figure(part.text):
        # Its currency sign may stand far to the left.
        x0 = max(x0, x1 - 2 * em(part))
    overlaps = [min(x1, right) - max(x0, left) for left, right in columns]
    under = [at for at, overlap in enumerate(overlaps) if overlap > em(part) and not is_figure(part.text)]
    return (under[0], under[-1]) if under else (overlaps.index(max(overlaps)),) * 2


def _row_cells(parts: list[Line], columns: list[tuple[float, float]]) -> list[GridCell]:
    placed: list[tuple[int, int, list[Line]]] = []
    for part in parts:
        first, last = _columns_under(part, columns)
        if placed and first <= placed[-1][1]:
            start, _, held = placed.pop()
            if first > start:
                placed += [(start, first - 1, held), (first, last, [part])]
            else:
                placed.append((start, last, [*held, part]))
        else:
            placed.append((first, last, [part]))
    cells: list[GridCell] = []
    free = 0
    for first, last, held in placed:
        cells += [GridCell(column) for column in range(free, first)]
        cells.append(GridCell(first, last - first + 1, rows=[row_of(held, held[0].bbox[0], held[-1].bbox[2])]))
        free = last + 1
    return cells + [GridCell(column) for column in range(free, len(columns))]


def _joined_to(above: list[GridCell], cells: list[GridCell]) -> bool:
    """Adds `cells` to the row above, if they only continue its wrapped text."""
    filled = [cell for cell in cells if cell.rows]
    by_column = {cell.column: cell for cell in above}
    if any(cell.column not in by_column for cell in filled):
        return False
    text = filled[0].rows[0].line.text
    if cells[0].rows:
        only_label = above[0].rows and not any(cell.rows for cell in above[1:])
        before = above[0].rows[-1].line.text if above[0].rows else "."
        wrapped = (only_label or len(filled) == 1) and not ends_sentence(before)
        if not (wrapped and (text[0].islower() or before.endswith((",", " and", " of", " for", " to", "-")))):
            return False
    elif any(is_figure(cell.rows[0].line.text) for cell in filled):
        return False
    for cell in filled:
        by_column[cell.column].rows += cell.rows
    return True
