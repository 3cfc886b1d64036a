"""Comparisons and grids as one HTML file."""

from pincite.model.comparison import NATURES, Comparison, Grid
from pincite.reports.templating import render_page
from pincite.reports.text import Words, notes_of, quantities_of, runs_of


def of_comparison(comparison: Comparison) -> str:
    say = Words.of(comparison)
    helpers = {"natures": NATURES, "quantities_of": quantities_of, "runs_of": runs_of}
    title = say("compared_with", base=comparison.base)
    return render_page("comparison.html", title, say, comparison=comparison, **helpers)


def of_grid(grid: Grid) -> str:
    say = Words.of(grid)
    return render_page("grid.html", say("grid"), say, grid=grid, notes_of=notes_of)
