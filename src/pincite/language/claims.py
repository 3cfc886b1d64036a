"""Turn a question into the statement that its answer would bear out. It need not be good grammar.

The judge was trained on statements, and on these. So a change here needs it to be trained again.
"""

import re

from pincite.language.folding import has_han
from pincite.language.patterns import deferred

_CHINESE = [
    (deferred(asks), says)
    for asks, says in {
        r"^请问,?|(?:吗|(?<![什怎那这多])么|嘛|呢|吧|没有?|不)(?=$|,)": "",
        "可不可以|可否": "可以",
        "能否": "能",
        "有无|有没有": "有",
        "是否": "",
        r"(.)(.?)不\1\2?": r"\1\2",
        "多久|多长时间": "一定时间",
        "(?:什么|啥)时[候间]|何时|哪天": "某个时间",
        "多少|几|多(?=[大高长远])": "若干",
        "谁|哪一?方": "某一方",
        "哪[里儿]|(?<!如)何处": "某个地方",
        "哪些": "一些",
        "怎么办|咋办|怎么样|怎样$|如何$": "有规定",
        "怎么|怎样|如何|咋": "按某种方式",
        "(?:什么|啥)$": "某些内容",
        "什么|啥|哪|(?<=有)何|何(?=种)": "某",
    }.items()
]
_UNKNOWN = {
    "how long": "for some time",
    "how soon": "within some time",
    "how quickly": "within some time",
    "how often": "at some interval",
    "how much": "some amount of",
    "how many": "some number of",
    "when": "at some time",
    "where": "in some place",
    "who": "someone",
    "whose": "someone's",
    "which": "some",
    "what": "something",
    "why": "for some reason",
    "how": "in some way",
}
_AUXILIARY = "can|could|may|might|must|shall|should|will|would|is|are|was|were|am|has|have|do|does|did"
_SUBJECT = r"(?:(?:the|an?|our|my|their|its|this|that|either|any|each|both) )?[\w'’/&-]+(?: (?-i:[A-Z])[\w'’-]*)*"
_INVERTED = deferred(rf"(?i)(^|[,:;-] )({_AUXILIARY}) ({_SUBJECT})")
_OPEN = deferred(
    rf"(?i)(?:^|(?<=[,:;-] ))(?:(?:by|within|for|in|at|under|on|to|until) )?({'|'.join(_UNKNOWN)})\b((?:'s)?.*)"
)
_FRONTED = deferred(rf"(?i)((?: [\w'’-]+){{0,3}}?) ({_AUXILIARY}) (.*)")


def as_claim(question: str) -> str:
    """`question` has plain punctuation."""
    words = question.strip(" ?.。")
    if has_han(words):
        for pattern, replacement in _CHINESE:
            words = pattern.sub(replacement, words)
        return f"{words}。"
    if not (asks := _OPEN.search(words)) or _INVERTED.match(words):
        return f"{_in_order(words)}."
    before, unknown, rest = words[: asks.start()], _UNKNOWN[asks[1].lower()], re.sub("^'s", " is", asks[2])
    fronted = _FRONTED.fullmatch(rest)
    if not fronted or unknown == "someone":
        return f"{before}{unknown}{rest}."
    noun, auxiliary, clause = fronted.groups()
    unknown = f"{unknown.replace('something', 'some')}{noun}" if noun else unknown.removesuffix(" of")
    if auxiliary in ("is", "are") and clause.startswith("the ") and not clause.endswith(("ed", "due", "paid")):
        return f"{before}{clause} {auxiliary} {unknown}."
    return f"{before}{_in_order(f'{auxiliary} {clause}')} {unknown}."


def _in_order(words: str) -> str:
    def turned(inverted: re.Match[str]) -> str:
        before, auxiliary, subject = inverted.groups()
        return f"{before}{subject}" + ("" if auxiliary.lower() in ("do", "does", "did") else f" {auxiliary.lower()}")

    return _INVERTED.sub(turned, words, count=1)
