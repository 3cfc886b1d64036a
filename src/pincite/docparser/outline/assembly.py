"""From any reader's blocks to a finished parse."""

from collections.abc import Iterator, Sequence

from pincite.docparser.layout import Block, Flow, Table
from pincite.docparser.outline.contents import mark_contents
from pincite.docparser.outline.entries import entry_of
from pincite.docparser.outline.false_labels import add_unmarked_labels, drop_false_labels
from pincite.docparser.outline.headings import align_siblings, join_split_headings, mark_headings
from pincite.docparser.outline.marks import tick_filled_boxes
from pincite.docparser.outline.nesting import nest
from pincite.docparser.outline.profile import profile_of
from pincite.docparser.outline.sections import sections_of, write_entries
from pincite.docparser.outline.signatures import mark_signatures
from pincite.docparser.outline.writer import Writer
from pincite.model.document import Page
from pincite.model.errors import InputError
from pincite.model.parse import Parse
from pincite.model.settings import Settings


def assemble(flow: Flow, file_format: str, settings: Settings, pages: Sequence[Page] = ()) -> Parse:
    """The parse has no id yet."""
    tick_filled_boxes(flow.blocks)
    entries = [entry for block in _unframed(flow.blocks) if (entry := entry_of(block, settings.label_patterns))]
    if not entries:
        raise InputError("no_text", "The file holds no text that could be read.", "Check that it is the right file.")
    drop_false_labels(entries)
    add_unmarked_labels(entries)
    entries = join_split_headings(entries)
    mark_contents(entries)
    warnings = [*flow.warnings, *mark_signatures(entries, settings.refuse_many_signatures)]
    mark_headings(entries)
    nest(entries)
    align_siblings(entries)
    writer = Writer()
    drafts = write_entries(entries, writer)
    check_length(writer.length, settings)
    text, geometry = writer.text(), writer.geometry()
    return Parse(
        parse_id="",
        format=file_format,
        text=text,
        sections=sections_of(drafts, text, geometry),
        pages=tuple(pages),
        warnings=tuple(warnings),
        ocr_spans=writer.ocr_spans(),
        profile=profile_of(entries),
        geometry=geometry,
    )


def _unframed(blocks: Sequence[Block]) -> Iterator[Block]:
    """A table of one cell is only a frame around paragraphs, which may be headings."""
    for block in blocks:
        if isinstance(block, Table) and [len(cells) for cells in block.rows] == [1]:
            yield from block.rows[0][0].paragraphs
        else:
            yield block


def check_length(characters: int, settings: Settings) -> None:
    if characters > settings.max_characters:
        message = f"The file has more than {settings.max_characters:,} characters."
        raise InputError("too_large", message, "Split it, or raise PINCITE_MAX_CHARACTERS.")
