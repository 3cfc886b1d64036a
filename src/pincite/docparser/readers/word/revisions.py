"""Accepts tracked changes in the XML itself, so that the text and the rendition show the same document."""

from pincite.docparser.readers.package import Element, W

_REMOVALS = (W + "del", W + "moveFrom")
_ADDITIONS = (W + "ins", W + "moveTo")
_RECORDS = tuple(
    W + name
    for name in (
        *(f"{properties}Change" for properties in ("rPr", "pPr", "sectPr", "tblPr", "tblPrEx", "trPr", "tcPr")),
        *(f"move{side}Range{end}" for side in ("From", "To") for end in ("Start", "End")),
        *("tblGridChange", "numberingChange", "cellIns"),
    )
)


def accept_changes(root: Element) -> int:
    """Returns how many insertions and deletions there were."""
    for record in list(root.iter(*_RECORDS)):
        _remove(record)
    changes = list(root.iter(*_REMOVALS, *_ADDITIONS, W + "cellDel"))
    unended = []
    for change in changes:
        owners = [ancestor for ancestor, _ in zip(change.iterancestors(), range(3), strict=False)]
        tags = [owner.tag for owner in owners]
        if change.tag in _ADDITIONS:
            for child in list(change):
                change.addprevious(child)
        elif tags[:2] in ([W + "trPr", W + "tr"], [W + "tcPr", W + "tc"]):
            _remove(owners[1])
        elif tags == [W + "rPr", W + "pPr", W + "p"]:
            unended.append(owners[2])
        _remove(change)
    for paragraph in unended:
        _join_with_next(paragraph)
    if changes:
        for table in [table for table in root.iter(W + "tbl") if table.find(f".//{W}tr") is None]:
            _remove(table)
    return len(changes)


def _join_with_next(paragraph: Element) -> None:
    """A paragraph's style and number live in its end mark, so what is left of it takes those of the next."""
    following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
    content = [child for child in paragraph if child.tag != W + "pPr"]
    if following is not None and following.tag == W + "p":
        first = int(following.find(W + "pPr") is not None)
        for offset, child in enumerate(content):
            following.insert(first + offset, child)
        _remove(paragraph)
    elif paragraph.find(f".//{W}t") is None and (properties := paragraph.find(W + "pPr")) is not None:
        # A cell must end with a paragraph, so this one stays, but it takes no number.
        _remove(properties)


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
