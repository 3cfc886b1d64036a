"""Word's equations written on one line, so that the parts of a fraction or a power do not run together."""

import re

from pincite.docparser.readers.package import Element, W

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SIMPLE = re.compile(r"[\w.,%‰]*|\([^()]*\)")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_FIELD_FRACTION = re.compile(r"\\f\s*\(((?:[^(),;]|\([^()]*\))*)[,;]((?:[^()]|\([^()]*\))*)\)", re.IGNORECASE)


def linear(node: Element | None) -> str:
    """The text of an equation, or of a part of one."""
    text = ""
    for child in () if node is None else node:
        part = _part(child)
        # A whole number before a fraction, or a factor after it.
        is_fraction = M + "f" in (child.tag, getattr(child.getprevious(), "tag", None))
        text += " " * (is_fraction and text[-1:].isalnum() and part[:1].isalnum()) + part
    return text


def with_field_fractions(instruction: str) -> str:
    """The older EQ field writes a half as \\f(1,2)."""
    return _FIELD_FRACTION.sub(lambda found: f"{_grouped(found[1].strip())}/{_grouped(found[2].strip())}", instruction)


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _part(node: Element) -> str:
    def of(name: str) -> str:
        return linear(node.find(M + name))

    def sign(name: str, usual: str) -> str:
        stated = node.find(f"{node.tag}Pr/{M}{name}")
        return usual if stated is None else stated.get(M + "val", usual)

    def scripts() -> str:
        below, above = of("sub") or of("lim"), of("sup")
        raised = above.translate(_RAISED) if re.fullmatch(r"[-−]?\d*", above) else f"^{_grouped(above)}"
        return (f"_{_grouped(below)}" if below else "") + raised

    match node.tag.removeprefix(M):
        case "t":
            return node.text or ""
        case "r":
            return "".join(text.text or "" for text in node.iter(M + "t", W + "t"))
        case "f":
            return f"{_grouped(of('num'))}/{_grouped(of('den'))}"
        case "sSup" | "sSub" | "sSubSup" | "limLow" | "limUpp" | "sPre":
            return _grouped(of("e")) + scripts()
        case "rad":
            return f"{of('deg').translate(_RAISED)}√({of('e')})"
        case "d":
            return (
                sign("begChr", "(") + sign("sepChr", "|").join(map(linear, node.findall(M + "e"))) + sign("endChr", ")")
            )
        case "nary":
            return f"{sign('chr', '∫')}{scripts()} {of('e')}"
        case "func":
            return f"{of('fName')} {of('e')}"
        case "eqArr" | "m" | "mr":
            return (", " if node.tag == M + "mr" else "; ").join(filter(None, map(_part, node)))
    return linear(node)
