"""A Word table as rows of cells, each merged cell once."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from pincite.docparser.layout import Block, Line, Paragraph, Table, TableCell
from pincite.docparser.readers.package import Element, W, number, switch

_MOST_COLUMNS = 256  # Word allows 63


def read_table(table: Element, read_cell: Callable[[Element], list[Block]]) -> Table:
    row_elements = list(_children(table, W + "tr"))
    rows: list[list[TableCell]] = []
    above: dict[int, TableCell] = {}
    for row in row_elements:
        cells: list[TableCell] = []
        covering: dict[int, TableCell] = {}
        column = min(max(number(row.find(W + "trPr"), "gridBefore") or 0, 0), _MOST_COLUMNS)
        for element in _children(row, W + "tc"):
            properties = element.find(W + "tcPr")
            span = min(max(number(properties, "gridSpan") or 1, 1), _MOST_COLUMNS)
            if _continues(properties, "vMerge") and column in above:
                covering[column] = above[column]
                above[column].row_span += 1
                # Word neither shows nor numbers the empty paragraph of a covered cell.
                if element.find(f".//{W}t") is not None:
                    above[column].paragraphs += _flattened(read_cell(element))
            elif _continues(properties, "hMerge") and cells:
                cells[-1].column_span += span
                cells[-1].paragraphs += _flattened(read_cell(element))
            else:
                cells.append(TableCell(_flattened(read_cell(element)), column, span))
                covering[column] = cells[-1]
            column += span
        rows.append(cells)
        above = covering
    headers = len(list(takewhile(lambda row: switch(row.find(W + "trPr"), "tblHeader"), row_elements)))
    return Table(rows, headers if 0 < headers < len(rows) else None)


def framed_cells(table: Element) -> list[Element]:
    """The cells of a one-column table that only frames other tables; for a real table, none."""
    rows = [
        [cell for cell in _children(row, W + "tc") if cell.find(f".//{W}t") is not None]
        for row in _children(table, W + "tr")
    ]
    is_frame = all(len(row) <= 1 for row in rows) and table.find(f".//{W}tbl") is not None
    return [cell for row in rows for cell in row] if is_frame else []


def _children(parent: Element, tag: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag in (W + "sdt", W + "sdtContent", W + "customXml"):
            yield from _children(child, tag)


def _continues(properties: Element | None, name: str) -> bool:
    merge = None if properties is None else properties.find(W + name)
    return merge is not None and merge.get(W + "val") != "restart"


def _flattened(blocks: list[Block]) -> list[Paragraph]:
    """A table inside a cell becomes one paragraph for each of its rows."""
    paragraphs = []
    for block in blocks:
        if isinstance(block, Paragraph):
            paragraphs.append(block)
            continue
        for row in block.rows:
            texts = [" ".join(line.text for part in cell.paragraphs for line in part.lines) for cell in row]
            if any(texts):
                paragraphs.append(Paragraph([Line(" | ".join(texts).strip())]))
    return paragraphs
