"""A brief as a person reads it."""

from itertools import groupby

from pincite.cli.output.answers import render_notes
from pincite.cli.output.terminal import one_line, styled
from pincite.model.brief import Brief, BriefItem
from pincite.reports.brief_tables import BriefWords

_SAY = BriefWords(chinese=False)


def render_brief(brief: Brief, totals_only: bool) -> str:
    blocks = []
    for kind, numbered in groupby(enumerate(brief.items, 1), lambda own: own[1].kind):
        entries = [_item(brief, number, item) for number, item in numbered]
        title = styled(f"{_SAY.kind(kind)}: {len(entries)}", "bold")
        blocks.append(title if totals_only else "\n".join([title, *entries]))
    return ("\n" if totals_only else "\n\n").join([*blocks, *render_notes(brief.notes)])


def _item(brief: Brief, number: int, item: BriefItem) -> str:
    party = item.group if item.kind == "obligation" else None
    said = one_line(": ".join(filter(None, [party, item.label, _SAY.value(item)])))
    sources = dict.fromkeys(_SAY.source(brief, citation) for citation in item.citations)
    details = [styled(one_line(source), "dim") for source in sources if source]
    details += [styled(one_line(remark), "yellow") for remark in _SAY.remarks(item)]
    return "\n      ".join([f"{number:4}. {said}", *details])
