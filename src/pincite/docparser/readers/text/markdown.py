"""Markdown as a reader sees it rendered: no markup, no HTML tags, and list numbers in the text."""

import re

from pincite.docparser.layout import Flow
from pincite.docparser.readers.text.html import read_html

_STRONG_SIGNS = re.compile(
    r"^#{1,6}[ \xa0\u3000]+\S|^ *\|? *:?-{3,}:? *\|[-:| ]*\r?$|^ *\|?(?: *:?-+:? *\|)+ *:?-+:? *\|? *\r?$|^```",
    re.MULTILINE,
)
_WEAK_SIGNS = re.compile(
    r"(?<![*\w])\*\*[^\s*\]][^*\n]*(?<=[^\s\[])\*\*(?!\*)|"
    r"\]\((?:https?:|#|\./)|</(?:u|b|i|p|a|sup|td|strong|em)>|<br ?/?>"
)
_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:)(.*?)\n---\n", re.DOTALL)
_HEADING_SPACE = re.compile(r"^(#{1,6})[\xa0\u3000]", re.MULTILINE)
# Read as emphasis, 5*3*2 would become 532.
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_SHIELDED_STAR = "\ufdd0"  # no character, so it stands in no text


def looks_like_markdown(text: str, *, strictly: bool = False) -> bool:
    """`strictly` leaves out inline markup, which a table's cell may hold too."""
    sample = text[:300_000]
    signs = 3 * len(_STRONG_SIGNS.findall(sample)) + (0 if strictly else len(_WEAK_SIGNS.findall(sample)))
    return signs >= 1 + len(sample) // 8_000


def read_markdown(text: str) -> Flow:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub(r"```\n\1\n```\n", text.replace("\r\n", "\n"))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(_TIMES.sub(_SHIELDED_STAR, _HEADING_SPACE.sub(r"\1 ", text)))
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
            token.attrSet("data-mark", token.markup)
    return read_html(parser.renderer.render(tokens, parser.options, {}).replace(_SHIELDED_STAR, "*"), whole_page=False)
