"""Pages into one flow of paragraphs and tables, whole across line, column and page breaks."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from statistics import median

from pincite.docparser.layout import Block, Flow, Inset, Line, PageLayout, Paragraph, Table, TableCell, paragraphs_in
from pincite.docparser.pages import continued
from pincite.docparser.pages.columns import regions_of
from pincite.docparser.pages.furniture import (
    frame_of,
    is_page_number,
    mark_faint_watermarks,
    mark_footnotes,
    mark_furniture,
)
from pincite.docparser.pages.grid import Grid, GridCell, find_grids
from pincite.docparser.pages.line_numbers import drop_line_numbers
from pincite.docparser.pages.paragraphs import USUAL_LEADING, continues, leading_of, paragraph_of, paragraphs_of
from pincite.docparser.pages.rows import Row, em, is_block, rows_of
from pincite.docparser.pages.sides import take_sides
from pincite.docparser.pages.struck import drop_struck
from pincite.docparser.pages.unruled import with_unruled_tables
from pincite.docparser.wrapping import ends_sentence
from pincite.model.document import Note

Item = Row | Grid | Table | Inset
_ASIDE = ("furniture", "footnote")


def flow_of(layouts: Sequence[PageLayout]) -> Flow:
    struck = [layout.page.number for layout in layouts if any(line.struck is not None for line in layout.lines)]
    mark_faint_watermarks(layouts)
    grids = [_take_grids(layout) for layout in layouts]
    drop_line_numbers(layouts)
    mark_furniture(layouts)
    sizes: Counter[float] = Counter()
    for line in (line for layout in layouts for line in layout.lines):
        sizes[round(em(line) * 2) / 2] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=10.0)
    composer = _Composer()
    for layout, found, margins in zip(layouts, grids, _margins(layouts), strict=True):
        mark_footnotes(layout, body_size)
        composer.add_page(
            layout, _items(layout, [*found, *layout.tables, *layout.insets], composer.grid, *margins), margins
        )
    composer.close()
    warnings = [note for layout in layouts for note in layout.warnings]
    if struck:
        for paragraph in paragraphs_in(composer.blocks):
            drop_struck(paragraph)
        pages = ", ".join(map(str, struck[:12])) + (", …" if len(struck) > 12 else "")
        warnings.append(Note("struck_text", f"Text that is struck through was left out (pages: {pages}).", struck[0]))
    return Flow(composer.blocks, warnings)


def _take_grids(layout: PageLayout) -> list[Grid]:
    """The ruled tables of a page. Their lines leave `layout`."""
    lines = [line for line in layout.lines if line.text.strip()]
    for line in lines:
        if line.text[0] in "-=" and len(line.text) > 4 and not line.text.strip("-= "):
            line.role = "furniture"  # an underline typed as dashes
    grids, rest = find_grids(layout.rules, [line for line in lines if line.role not in _ASIDE])
    # A running header or footer may be set in a ruled strip.
    height = frame_of(layout)[1]
    strips = [grid for grid in grids if grid.bbox[3] < 0.075 * height or grid.bbox[1] > 0.925 * height]
    rest += [row.line for grid in strips for cells in grid.cells for cell in cells for row in cell.rows]
    layout.lines = rest + [line for line in lines if line.role in _ASIDE]
    return [grid for grid in grids if grid not in strips]


def _margins(layouts: Sequence[PageLayout]) -> list[tuple[float, float]]:
    """Where the text of each page could start and end. A page of short lines borrows from pages of its width."""
    own = [_own_margins(layout) for layout in layouts]
    by_width = defaultdict(list)
    for layout, known in zip(layouts, own, strict=True):
        if known:
            by_width[round(frame_of(layout)[0] / 20)].append(known)
    usual = {key: tuple(median(side) for side in zip(*found, strict=True)) for key, found in by_width.items()}
    margins = []
    for layout, known in zip(layouts, own, strict=True):
        width = frame_of(layout)[0]
        boxes = [line.bbox for line in layout.lines if line.role != "furniture"] or [(0.0, 0.0, width, 0.0)]
        left, right = min(bbox[0] for bbox in boxes), max(bbox[2] for bbox in boxes)
        inset = min(left, 0.15 * width)
        usual_left, usual_right = usual.get(round(width / 20), (min(inset, width - right), width - inset))
        if known and known[0] - usual_left < 0.1 * width:
            margins.append(known)
        else:
            margins.append((min(left, usual_left), known[1] if known else max(usual_right, right - 0.02 * width)))
    return margins


def _own_margins(layout: PageLayout) -> tuple[float, float] | None:
    """The right margin is where several long lines break off in mid-sentence."""
    width = frame_of(layout)[0]
    body = [line for line in layout.lines if line.role != "furniture"]
    long = [line for line in body if line.bbox[2] - line.bbox[0] > 0.25 * width]
    ends = sorted(line.bbox[2] for line in long if not ends_sentence(line.text))
    if len(ends) < 3:
        return None
    edge = ends[-1 - len(ends) // 6]
    near = sum(abs(end - edge) < 0.035 * width for end in ends)
    beyond = sum(line.bbox[2] > edge + 0.05 * width for line in long)
    is_narrow = edge < 0.7 * width
    if near < 3 or beyond > near or (is_narrow and (near < 6 or edge < 30 * em(long[0]) + long[0].bbox[0])):
        return None
    return min(line.bbox[0] for line in body), edge


def _items(
    layout: PageLayout, tables: list[Grid | Table | Inset], above: Grid | None, left: float, right: float
) -> list[Item]:
    """The rows and tables of a page in reading order. `above` is the table that the page before ends with."""
    sides, lines = take_sides([line for line in layout.lines if line.role not in _ASIDE], above, left, right)
    regions = [(rows_of(*region), region[1], region[2]) for region in regions_of(lines, left, right)]
    placed: list[list[Item]] = [list(with_unruled_tables(rows)) for rows, _, _ in regions]
    for table in [*tables, *sides]:
        x0, y0, x1, _ = table.bbox or (left, 0.0, right, 0.0)
        # The last region that starts above the table and reaches across it.
        over = [at for at, (rows, a, b) in enumerate(regions) if rows and rows[0].middle < y0 and a < x1 and x0 < b]
        placed[over[-1] if over else 0].append(table)
    return [item for items in placed for item in sorted(items, key=_top)]


def _top(item: Item) -> float:
    return item.middle if isinstance(item, Row) else item.bbox[1] if item.bbox else 0.0


def _footnotes(lines: list[Line], margins: tuple[float, float], leading: float) -> list[Paragraph]:
    comments = [Paragraph([line], "footnote") for line in lines if is_block(line)]
    return (
        paragraphs_of(rows_of([line for line in lines if not is_block(line)], *margins), leading, "footnote") + comments
    )


class _Composer:
    """Keeps the last paragraph or table open, and holds back what interrupts it until it ends."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._rows: list[Row] = []
        self.grid: Grid | None = None
        self._held: list[Paragraph] = []
        self._leading = USUAL_LEADING

    def add_page(self, layout: PageLayout, items: list[Item], margins: tuple[float, float]) -> None:
        self._leading = leading_of([item for item in items if isinstance(item, Row)]) or self._leading
        furniture = deque(rows_of([line for line in layout.lines if line.role == "furniture"], *margins))
        if layout.page.source == "failed":
            self.close()
        for at, item in enumerate(items):
            after_break = at == 0
            while furniture and furniture[0].middle < _top(item):
                # Filings printed from plain text have the original's page numbers in mid-page.
                after_break |= is_page_number(furniture[0].line.text)
                self._held.append(Paragraph([furniture.popleft().line], "furniture"))
            if isinstance(item, Row):
                item.after_break = after_break
            self._add(item, after_break)
        self._held += _footnotes([line for line in layout.lines if line.role == "footnote"], margins, self._leading)
        self._held += [Paragraph([row.line], "furniture") for row in furniture]

    def _add(self, item: Item, after_break: bool) -> None:
        if isinstance(item, Row) and self._rows and continues(self._rows, item, self._leading):
            self._rows.append(item)
            return
        if isinstance(item, Grid) and self.grid and after_break:
            header = continued.extend(self.grid, item)
            if header is not None:
                self._held += [Paragraph([row.line for row in header], "furniture")] * bool(header)
                return
        self.close()
        if isinstance(item, Row):
            self._rows = [item]
        elif isinstance(item, Grid):
            self.grid = item
        elif isinstance(item, Inset):
            self.blocks += flow_of([item.layout]).blocks
        else:
            self.blocks.append(item)

    def close(self) -> None:
        if self._rows:
            self.blocks.append(paragraph_of(self._rows))
        if grid := self.grid:
            rows = [[self._cell(cell, grid.ruled) for cell in cells] for cells in grid.cells]
            self.blocks.append(Table(rows, bbox=grid.bbox))
        self.blocks += self._held
        self._rows, self.grid, self._held = [], None, []

    def _cell(self, cell: GridCell, ruled: bool) -> TableCell:
        if len(cell.rows) < 2 or not ruled:
            paragraphs = [Paragraph([row.line for row in cell.rows])] if cell.rows else []
        else:
            paragraphs = paragraphs_of(cell.rows, leading_of(cell.rows) or 2.0, in_cell=True)
        return TableCell(paragraphs, cell.column, cell.column_span, cell.row_span)
