"""Reports as one HTML file, with no script and nothing to fetch. Every value is escaped, so text stays text."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from pincite.model.comparison import NATURES, Comparison, Grid
from pincite.reports.formats import POLICY
from pincite.reports.tables import Table, is_overruled
from pincite.reports.text import Words, notes_of, quantities_of, runs_of, writable

_TEMPLATES = Environment(
    loader=PackageLoader("pincite.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def of_comparison(comparison: Comparison) -> bytes:
    say = Words.of(comparison)
    helpers = {"natures": NATURES, "quantities_of": quantities_of, "runs_of": runs_of}
    title = say("compared_with", base=comparison.base)
    return _render("comparison.html", title, say, comparison=comparison, **helpers)


def of_grid(grid: Grid) -> bytes:
    say = Words.of(grid)
    return _render("grid.html", say("grid"), say, grid=grid, notes_of=notes_of, is_overruled=is_overruled)


def of_tables(say: Words, remarks: Sequence[str], tables: Sequence[Table]) -> bytes:
    return _render("tables.html", say("title"), say, remarks=remarks, tables=tables)


def _render(template: str, title: str, say: Words, **values: object) -> bytes:
    return writable(_TEMPLATES.get_template(template).render(title=title, say=say, policy=POLICY, **values)).encode()
