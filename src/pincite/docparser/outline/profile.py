"""A document's title, date and parties, from its first pages."""

import re
from collections.abc import Sequence
from datetime import date

from pincite.docparser.outline.entries import Entry, width
from pincite.docparser.outline.words import WORDS, pattern
from pincite.language.numerals import EN_MONTHS, parse_number
from pincite.language.patterns import deferred
from pincite.model.document import Profile

_OPENING_CHARACTERS = 5000
_KIND = pattern("profile", "kind")
_MONTH = rf"(?P<month>{'|'.join(EN_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)(?!\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_ZH = "[\\d〇○零一二三四五六七八九十]"
_DATES = [
    deferred(expression, re.IGNORECASE)
    for expression in (
        rf"(?P<year>{_ZH}{{4}}) ?年 ?(?P<month>{_ZH}{{1,2}}) ?月(?: ?(?P<day>{_ZH}{{1,3}}) ?日)?",
        rf"\b{_MONTH}\.? (?:{_DAY} ?,? ?)?{_YEAR}",
        rf"\b{_DAY} (?:day )?(?:of )?{_MONTH},? {_YEAR}",
        rf"(?<![\w-]){_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?![\w-])",
    )
]
_PARTY_FIELD = deferred(
    rf"(?:^|[\t ])(?:{WORDS['profile']['party_role']})(?:名称)? ?(?:[（(][^）)]{{0,12}}[）)])? ?[：:][ \t]*"
    r"(?P<name>(?:[^\W -\x7f]|（[^\W -\x7f]{2,4}）(?=[^\W -\x7f])){2,40}+(?![：:])|"
    r"(?-i:[A-Z])[^\t\n(:]{3,60})",
    re.IGNORECASE | re.MULTILINE,
)
_NAME_WORD = (
    r"(?!(?i:the|this|and|between|by|of|to|each|a|an|whereas|exhibit|agreement|surviving)\b)"
    r"(?:[A-Z]\w?\.|[\dA-Z][\w&'’-]*[A-Za-z])"
)
_COMPANY = deferred(
    rf"(?<![\w.&'’-])(?<!\b[Aa] )(?<!\ban )(?:{_NAME_WORD} (?:& |(?<=Bank )of |(?<=BANK )OF )?){{0,4}}"
    rf"{_NAME_WORD}(?:\.com)?,? "
    rf"(?=[A-Z])(?i:{WORDS['profile']['company_suffix']})\b(?:\.?,? (?i:Inc|Ltd|LLC)\b)?"
    r"(?!-| Partner| PARTNER| Liab| BY)"
)
# The notice of a public purchase names each party on the line under its role.
_PARTY_BLOCK = deferred(rf"(?:{WORDS['profile']['party_role']})(?:信息)?\n名 ?称[：:] ?(?P<name>[^\t\n]{{2,40}})")
_DEFINED_TERM = deferred(WORDS["profile"]["not_a_name"], re.IGNORECASE)
_SELF_NAMING = deferred(r"(?i:this) ((?:[A-Z][\w&-]*,? |and |of ){1,8}?(?i:agreement|contract|lease|deed))\b")
_PROJECT = deferred(r"(?:项目|工程)名称[：:] ?([^\n\t]{4,80})")


def profile_of(entries: Sequence[Entry]) -> Profile:
    opening, length = [], 0
    for entry in (entry for entry in entries if not entry.is_aside):
        opening.append(entry)
        length += len(entry.text)
        if length > _OPENING_CHARACTERS:
            break
    text = "\n".join(entry.text for entry in opening)[: 2 * _OPENING_CHARACTERS]
    return Profile(_title(opening[:25], text), _first_date(text), _parties(text))


def _title(entries: Sequence[Entry], text: str) -> str | None:
    candidates: list[tuple[str, float]] = []
    for entry in entries:
        if (entry.label and entry.label.kind != "attachment") or (entry.page or 0) > (entries[0].page or 0):
            break
        words = re.sub(r"（[^（）]*：[^（）]*）$|(?i:(?<=\w) dated .*\d{4})$", "", entry.text)
        is_phrase = 3 < width(words) < 200 and not re.search(
            r"[：:。;]|[a-z]{3}\.$|^This |(?i:table of contents)|(?: [a-z]+){4}", words
        )
        if entry.type != "table" and is_phrase and not entry.listed and any(map(str.isalpha, words)):
            candidates.append((words if words.isascii() else re.sub(r"(?<=\b\w) +(?=\w\b)", "", words), entry.size))
    title, _ = max(candidates, key=lambda pair: (bool(_KIND.search(pair[0])), pair[1]), default=("", 0))
    if (not _KIND.search(title) or title.lower() == "agreement") and (named := _SELF_NAMING.search(text)):
        return named[1]
    # A tender's cover has the kind of document in large type, and the project on another line.
    if title.endswith("文件") and len(title) <= 8:
        others = [pair for pair in candidates if pair[0] != title and len(pair[0]) > 5]
        on_cover = _PROJECT.search("\n".join(entry.text for entry in entries if entry.page == entries[0].page))
        name = on_cover[1] if on_cover else max(others, key=lambda pair: pair[1], default=("", 0))[0]
        return f"{name} {title}".strip()
    return title or None


def _first_date(text: str) -> str | None:
    for match in sorted((match for each in _DATES for match in each.finditer(text)), key=lambda match: match.start()):
        name = match["month"].lower()
        month = EN_MONTHS.index(name) + 1 if name in EN_MONTHS else parse_number(match["month"])
        year, day = parse_number(match["year"]), parse_number(match["day"] or "1")
        try:
            found = date(int(year or 0), int(month or 0), int(day or 0)).isoformat()
        except ValueError:
            continue
        return found if match["day"] else found[:7]
    return None


def _parties(text: str) -> tuple[str, ...]:
    names = [match["name"] for field in (_PARTY_FIELD, _PARTY_BLOCK) for match in field.finditer(text)]
    names += [name for name in _COMPANY.findall(text) if not _DEFINED_TERM.fullmatch(name)]
    unique: dict[str, str] = {}
    for name in names:
        unique.setdefault(re.sub(r"\W", "", name).lower(), name.strip(" ,.;"))
    return tuple(unique.values())[:6]
