"""The documents that a question asked for, as a grid: those that match first."""

from pincite.answer.matching.words import say
from pincite.language.folding import is_chinese
from pincite.model.answer import Answer, Match
from pincite.model.comparison import Grid, GridRow
from pincite.model.document import Note
from pincite.model.errors import InputError
from pincite.reports.text import shortened

_ORDER = ("yes", "unsure", "no")
_LONGEST_QUOTE = 400  # the whole is among the citations


def as_grid(answer: Answer) -> Grid:
    if not answer.matches:
        remedy = "Ask “Which contracts…” or “How many…” of several documents, or fill a grid."
        raise InputError("no_report", "The question does not ask which documents, so it has no report.", remedy)
    chinese = is_chinese(answer.question)
    columns = (answer.question, say("grounds", chinese))

    def row(match: Match) -> GridRow:
        quotes = (f"{shortened(own.cited_text, _LONGEST_QUOTE)} [{at}]" for at, own in enumerate(match.citations, 1))
        grounds = "\n".join([match.reason, *quotes]).strip()
        cells = (
            Answer(question=columns[0], status="answered", answer=say(f"match_{match.match}", chinese)),
            Answer(
                question=answer.question,
                status="answered",
                answer=match.error.message if match.error else grounds,
                citations=match.citations,
            ),
        )
        return GridRow(document=match.document, document_id=match.document_id, answers=cells)

    rows = map(row, sorted(answer.matches, key=lambda match: _ORDER.index(match.match)))
    count = Note("count", answer.answer.partition("\n")[0])
    return Grid(questions=columns, rows=tuple(rows), notes=(count, *answer.notes))
