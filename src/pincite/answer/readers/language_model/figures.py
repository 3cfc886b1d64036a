"""Figures as accounts print them, with the currency, the scale and the sign apart from the digits.

The model says which of a caption's units apply to a figure ("except per share"), and code finds each in the document.
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from pincite.answer.operands import Operand
from pincite.answer.values import number
from pincite.context.clauses import WORDS, scales_before
from pincite.language import lexicon
from pincite.language.folding import fold
from pincite.language.quantities import Quantity, find_quantities
from pincite.model.answer import Value
from pincite.model.document import Span
from pincite.router.route import Evidence

_MINUS = "−"
_DIGITS = r"\d{1,18}(?:,\d{3}){0,5}(?:\.\d{1,12})?"
_NAMED = re.compile(rf"(?P<before>\D{{0,8}})(?P<digits>{_DIGITS})(?P<after>\D{{0,24}})")
_PRINTED = re.compile(rf"(?<![\d.,]){_DIGITS}")
# In prose, "ten dollars ($10)" is no loss: only a currency sign outside the brackets makes it one.
_NEGATIVE = re.compile(
    rf"\t[$€£¥ ]*\([$€£¥ ]*({_DIGITS})[ %)]*(?=\t|$)|[$€£¥] ?\( ?({_DIGITS})|(?<=[\s(:为])-[$€£¥]?({_DIGITS})"
)
_CAPTION_REACH, _SIGN_REACH = 600, 12  # characters before a table, and around a number in prose


@dataclass(frozen=True, eq=False)
class Figure(Operand):
    power: int = 0  # of ten, which its quantity includes

    @property
    def value(self) -> Value:
        """Rounded, where the quantity is exact."""
        amount = _rounded(self.quantity.value.scaleb(-self.power)).scaleb(self.power)
        normal = number(self.quantity.value if self.evidence else amount)
        return Value(kind=self.kind, text=self.text, normal=normal, unit=self.quantity.unit or None)  # type: ignore[arg-type]


def printed(words: str, found: Evidence, chinese: bool, *, keeps_sign: bool = False) -> Figure | None:
    """Unless it `keeps_sign`, digits that the model names without their brackets stand for the number's size."""
    if not (named := _NAMED.fullmatch(fold(words).strip())) or not (units := _units(named["before"], named["after"])):
        return None
    sentence, digits = found.sentence, named["digits"].replace(",", "")
    negatives = {own.start(own.lastindex or 0) for own in _NEGATIVE.finditer(sentence.folded)}
    is_signed = bool({"(", "-"} & {*named["before"]})
    same = (own for own in _PRINTED.finditer(sentence.folded) if own[0].replace(",", "") == digits)
    fitting = (own for own in same if _has_units(found, own, *units))
    if not (own := min(fitting, key=lambda own: (own.start() in negatives) != is_signed, default=None)):
        return None
    (unit, power), is_negative = units, own.start() in negatives and (is_signed or keeps_sign)
    quantity = _quantity(Decimal(digits).scaleb(power) * (-1 if is_negative else 1), unit)
    text = _MINUS * is_negative + _with_units(own[0], unit, power, chinese)
    return Figure(quantity, text, found, (sentence.start + own.start(), sentence.start + own.end()), power=power)


def computed(amount: Decimal, unit: str, power: int, chinese: bool) -> Figure:
    quantity, power = _quantity(amount, unit), power * (abs(amount) >= 10**power)
    size = _rounded(abs(amount).scaleb(-power))
    has_cents = quantity.kind == "money" and not power and size % 1 and size > 1
    digits = f"{size:,.2f}" if has_cents else f"{size.normalize():,f}"
    return Figure(quantity, _MINUS * (amount < 0) + _with_units(digits, unit, power, chinese), power=power)


def lacks_scale(found: Evidence, span: Span, amount: float | Decimal | str, is_money: bool) -> bool:
    """Was a table's amount taken as printed, under a caption that gives a scale and makes no exception for it?"""
    document, sentence = found.document, found.sentence
    named = _NAMED.fullmatch(fold(document.parse.text[slice(*span)]))
    if sentence.row < 0 or not named or named["after"].strip(") ") or not (is_money or "," in named["digits"]):
        return False
    if not isinstance(amount, str) and abs(float(amount)) != float(named["digits"].replace(",", "")):
        return False
    reach = span[0] - document.tree.sections[sentence.section].start + _CAPTION_REACH
    if not (scales := scales_before(document, span[0], reach)):
        return False
    since_caption = fold(document.parse.text[min(scales.values()) : span[0]])
    is_price = named["digits"][-3:-2] == "." and WORDS["excepting"].search(since_caption)
    has_own_unit = "(" in fold(document.tree.column_name(sentence.section, span[0]))
    return not (is_price or has_own_unit)


def _quantity(amount: Decimal, unit: str) -> Quantity:
    return Quantity(0, 0, "percent" if unit == "%" else "money" if unit else "count", amount, unit)


def _rounded(amount: Decimal) -> Decimal:
    return Decimal(f"{amount:.{4 if abs(amount) < 1 else 2}f}")


def _scale_at(words: str) -> tuple[int, str]:
    """The power of ten that the words begin with, and the rest of them."""
    for power, names in WORDS.tables["scales"].items():
        for name in filter(words.startswith, names):
            return int(power), words.removeprefix(name).removeprefix("s")
    return 0, words


def _units(before: str, after: str) -> tuple[str, int] | None:
    """The currency or %, and the power of ten, that the model wrote around the digits. None for any other unit."""
    before, after = (re.sub(r"[-()|\s]+", " ", own).strip() for own in (before, after))
    power, after = _scale_at(after)
    quantity = next(iter(find_quantities(f"{before}1{after}")), None)
    if quantity and quantity.kind in ("money", "percent") and quantity.value == 1:
        return quantity.unit, power
    return ("", power) if not before and (power or not after) else None


def _has_units(found: Evidence, digits: re.Match[str], unit: str, power: int) -> bool:
    document, sentence, (start, end) = found.document, found.sentence, digits.span()
    text, table = document.parse.text, document.tree.sections[sentence.section]
    beside, after = _scale_at(sentence.folded[end:].lstrip(") "))
    if beside != power and (beside or power not in scales_before(document, sentence.end, len(text))):
        return False
    own = "%" if after.startswith("%") else next((q.unit for q in sentence.quantities if q.start <= start < q.end), "")
    if own or not unit:
        return unit in (own, "")
    is_cell = sentence.row >= 0
    around = (
        fold(text[max(0, table.start - _CAPTION_REACH) : table.end])
        if is_cell
        else sentence.folded[max(0, start - _SIGN_REACH) : end + _SIGN_REACH]
    )
    signs = [*lexicon.table("currency_signs").get(unit, unit).split("|"), *WORDS.tables["currencies"].get(unit, ())]
    return any(sign in around for sign in signs)


def _with_units(digits: str, unit: str, power: int, chinese: bool) -> str:
    scale = WORDS.tables["scales"][str(power)][chinese] if power else ""
    digits += " " * (bool(scale) and scale.isascii()) + scale
    forms = lexicon.table("unit_forms").get(unit)
    return str(forms[chinese].format(digits)) if forms else f"{digits} {unit}".strip()
