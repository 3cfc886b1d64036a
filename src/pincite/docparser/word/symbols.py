"""Characters set in symbol fonts."""

_FONTS = {
    "wingdings": {0xFE: "☑", 0xFD: "☒", 0xFC: "✓", 0xFB: "✗", 0x78: "☒", 0xAB: "★"}
    | dict.fromkeys((0xA8, 0x6F, 0x70, 0x71, 0x72), "☐"),
    "wingdings 2": {0x52: "☑", 0x53: "☒", 0x54: "☒", 0x51: "☒", 0x50: "✓", 0x4F: "✗", 0xA3: "☐", 0x2A: "☐"},
}


def symbol_text(text: str, font: str) -> str:
    table = _FONTS.get(font.lower())
    if table is None:
        return text
    return "".join(
        table.get(ord(char) & 0xFF, "•") if char != " " and (ord(char) < 256 or ord(char) >> 8 == 0xF0) else char
        for char in text
    )
