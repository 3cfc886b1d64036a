"""A filing's primary financial statements are places: a question may name one, one of its lines, or a ratio of them.

Words alone do not find them. A row says "Total current assets 14,688", and the prose around it repeats every word
of the question.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pincite.language.folding import fold
from pincite.language.lexicon import compile_lines
from pincite.language.word_file import WordFile
from pincite.router.retrieval.ranking import Ranking
from pincite.router.route import Hit, Target, interleaved
from pincite.shards.document import OpenDocument

_WORDS = WordFile("statements.toml")
_BEST_HITS, _ROWS_OF_A_STATEMENT, _LEAST_ROWS, _MOST_SECTIONS = 8, 3, 8, 40


def statement_rows(question: str, ranking: Ranking, hits: Sequence[Hit]) -> list[Hit]:
    """The likeliest rows of each statement that the question needs, in turn, from the documents of the best hits."""
    documents = dict.fromkeys(hit.document for hit in hits[:_BEST_HITS])
    text, statements = fold(question), _WORDS.tables["statements"].values()
    needed = (own["caption"] for way in ("called", "lines") for own in statements if _says(own[way], text))
    places = ([own for document in documents for own in _captioned(document, name)] for name in dict.fromkeys(needed))
    return interleaved([ranking.best(targets, count=_ROWS_OF_A_STATEMENT) for targets in places if targets])


def _says(words: str, text: str) -> bool:
    return bool(compile_lines(words).search(text))


def _captioned(document: OpenDocument, caption: str) -> list[Target]:
    """Those of the whole group, where there are any: a parent company and a summary have the same captions."""
    pattern = re.compile(f"{_WORDS['before_caption'].pattern}(?:{caption})(?!data)")
    lines = _WORDS["caption_line"].finditer(document.parse.text)
    found = [
        (bool(name["whole"]), target)
        for line in lines
        if (name := pattern.match(fold(line[0]).replace(" ", "")))
        for target in _tables_under(document, document.tree.at(line.start()))
    ]
    return [target for whole, target in found if whole] or [target for _, target in found]


def _tables_under(document: OpenDocument, caption: int) -> Iterator[Target]:
    """All on the caption's page, since a statement without rules may be read as several tables."""
    sections = document.tree.sections
    following = sections[caption + 1 : caption + _MOST_SECTIONS]
    page = sections[caption].page
    # Without pages, the statement ends at the next heading.
    on_page = takewhile(lambda own: own.page == page and (page or own.section_type != "title"), following)
    tables = [section for section in on_page if section.rows]
    if not sections[caption].rows and sum(len(table.rows) for table in tables) >= _LEAST_ROWS:
        yield Target(document, tables[0].start, tables[-1].end, caption)
