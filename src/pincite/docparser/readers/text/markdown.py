"""Markdown as a reader sees it rendered: no markup, no HTML tags, and list numbers in the text."""

import re

from pincite.docparser.layout import Flow
from pincite.docparser.readers.text.html import read_html
from pincite.docparser.readers.text.plain import read_plain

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
_DEEPEST = 200  # a list's level counts twice; the parser drops what lies deeper, and all that follows it
# Any other tag is a blank to fill in, such as <Company name>.
_BLANK = re.compile(
    r"<(?=/?[A-Za-z])(?!/?(?:[abipsu]|h[1-6r]|t[dhr]|[ou]l|li|br|d[dlt]|em|div|pre|su[bp]|del|ins|img|span|font|code|mark|"
    r"html|head|body|meta|link|col(?:group)?|t(?:able|head|body|foot)|blockquote|center|section|caption|strike|strong|"
    r"script|style|title|small|input|details|summary)[\s/>])",
    re.IGNORECASE,
)
_SHIELDED_STAR = "\ufdd0"  # no character, so it stands in no text


def looks_like_markdown(text: str, *, strictly: bool = False) -> bool:
    """`strictly` leaves out inline markup, which a table's cell may hold too."""
    sample = text[:300_000]
    if strictly:  # exports put remarks that start with # above their header
        sample = re.sub(r"\A(?:\s*#.*\n)+", "", sample)
    signs = 3 * len(_STRONG_SIGNS.findall(sample)) + (0 if strictly else len(_WEAK_SIGNS.findall(sample)))
    return signs >= 1 + len(sample) // 8_000


def read_markdown(text: str) -> Flow:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub(r"```\n\1\n```\n", text.replace("\r\n", "\n"))
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    tokens = parser.parse(_TIMES.sub(_SHIELDED_STAR, _HEADING_SPACE.sub(r"\1 ", text)))
    if any(token.level >= _DEEPEST - 2 for token in tokens):
        return read_plain(text)
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
            token.attrSet("data-mark", token.markup)
    html = parser.renderer.render(tokens, parser.options, {})
    return read_html(_BLANK.sub("&lt;", html).replace(_SHIELDED_STAR, "*"))
