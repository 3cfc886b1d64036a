"""What must stand beside a passage for it to be understood, and the whole clause that it is part of."""

from pincite.language.folding import fold
from pincite.language.word_file import WordFile
from pincite.model.document import Span
from pincite.shards.document import OpenDocument

WORDS = WordFile("language_model.toml")
_COLONS = (":", "：")
_MOST_HEADINGS, _HEADER_ROWS, _MOST_DEFINITIONS = 3, 4, 3
_LONGEST_CAPTION, _SCALE_REACH = 200, 6000  # characters
_GROUP_REACH = 20  # rows


def setting(document: OpenDocument, passage: int) -> list[int]:
    """Its headings and the lead-ins that it completes; in a table, also what says how its row is to be read."""
    tree, index = document.tree, document.index
    first = document.passage_sentences(passage)[0]
    own = tree.sections[first.section]
    starts = [tree.sections[above].start for above in tree.headings_over(first.section)[:_MOST_HEADINGS]]
    for above in (above for above in tree.lineage(first.section) if not tree.is_heading(above)):
        section = tree.sections[above]
        starts += [section.start, section.end - 1] if above != first.section else [section.start] * (first.row < 0)
    if (lead_in := _lead_in(document, first.section)) is not None:
        starts.append(tree.sections[lead_in].end - 1)
    if first.row >= 0:
        starts += [row.start for row in own.rows[:_HEADER_ROWS] if row.header] or [own.start]
        starts.append(own.rows[first.row].start)
        before = own.rows[max(0, first.row - _GROUP_REACH) : first.row]
        starts += [row.start for row in before if "\t" not in tree.text[row.start : row.end].strip()][-1:]
        starts += scales_before(document, first.end, _SCALE_REACH).values()
    return [found for start in starts for found in index.passages_in(start, start + 1)]


def scales_before(document: OpenDocument, offset: int, reach: int) -> dict[int, int]:
    """The powers of ten that the nearest caption such as "in millions" names, and where it names each."""
    start = max(0, offset - reach)
    text = fold(document.parse.text[start:offset])
    found = [
        (own.start(), int(power)) for power in WORDS.tables["scales"] for own in WORDS[f"scale_{power}"].finditer(text)
    ]
    line = text.rfind("\n", 0, max(found)[0]) if found else 0
    return {power: start + at for at, power in found if at > line}


def completion(document: OpenDocument, passage: int) -> range:
    """The passage; and if it is a heading or a lead-in, what it introduces."""
    tree = document.tree
    last = document.passage_sentences(passage)[-1]
    section = tree.sections[last.section]
    if not (tree.is_heading(last.section) or last.folded.rstrip().endswith(":")):
        return range(passage, passage + 1)
    end = section.rows[last.row].end if last.row >= 0 else _introduced(document, last.section)[1]
    return range(passage, max(passage + 1, document.index.passages_in(last.start, end).stop))


def surroundings(document: OpenDocument, passage: int) -> list[range]:
    """Ever wider: its row or paragraph, then its table or list, then the clause over that."""
    tree = document.tree
    first = document.passage_sentences(passage)[0]
    section = tree.sections[first.section]
    spans = [(section.rows[first.row].start, section.rows[first.row].end)] if first.row >= 0 else []
    spans.append(_introduced(document, first.section))
    if (lead_in := _lead_in(document, first.section)) is not None:
        spans.append(_introduced(document, lead_in))
    if (parent := tree.parent(first.section)) >= 0 and not tree.is_heading(first.section):
        spans.append((tree.sections[parent].start, tree.sections[parent].subtree_end))
    return [found for span in spans if passage in (found := document.index.passages_in(*span))]


def definitions(document: OpenDocument, passage: int) -> list[int]:
    """Of the defined terms that it uses, the longest: a short one, such as "Party", seldom decides anything."""
    words = document.parse.text[slice(*document.index.passage_span(passage))]
    used = sorted((term for term in document.tree.definitions if term in words), key=len, reverse=True)
    spans = (document.tree.definitions[term] for term in used[:_MOST_DEFINITIONS])
    return [found for span in spans for found in document.index.passages_in(*span)]


def is_heading(document: OpenDocument, passage: int) -> bool:
    return all(document.tree.is_heading(sentence.section) for sentence in document.passage_sentences(passage))


def _lead_in(document: OpenDocument, section: int) -> int | None:
    """The paragraph that introduces a table or a run of items, where the outline has them side by side."""
    tree = document.tree
    own = tree.sections[section]
    for before in range(section - 1, max(-1, section - 30), -1):
        other = tree.sections[before]
        if other.section_type == "furniture":
            continue
        if tree.is_heading(before) or other.rows or other.parent_id != own.parent_id:
            return None
        if other.text_content.rstrip().endswith(_COLONS) or (own.rows and other.end - other.start < _LONGEST_CAPTION):
            return before
        if not (own.label and other.label):
            return None
    return None


def _introduced(document: OpenDocument, section: int) -> Span:
    """A section with all under it. A lead-in with nothing under it introduces its later siblings."""
    tree = document.tree
    own = tree.sections[section]
    if own.subtree_end > own.end or not (own.text_content.rstrip().endswith(_COLONS) or tree.is_heading(section)):
        return own.start, own.subtree_end
    later = (at for at in range(section + 1, len(tree.sections)) if tree.is_heading(at))
    return own.start, next((tree.sections[at].start for at in later), len(tree.text))
