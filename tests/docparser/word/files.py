"""Word files built part by part."""

import zipfile
from pathlib import Path

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content: str, properties: str = "") -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def cell(content: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if content.startswith('<') else paragraph(content)}</w:tc>"


def table(*rows: str) -> str:
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def write_docx(path: Path, body: str, prologue: str = "", **parts: str) -> Path:
    """`parts` are styles, numbering, footnotes or header; each one's relationship id is its name."""

    def links(targets: dict[str, str]) -> str:
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'

    family = "application/vnd.openxmlformats"
    types = f'<Default Extension="rels" ContentType="{family}-package.relationships+xml"/>' + "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{family}-officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in [("document", "document.main"), *zip(parts, parts, strict=True)]
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("[Content_Types].xml", f'<Types xmlns="{OFFICE}/package/2006/content-types">{types}</Types>')
        file.writestr("_rels/.rels", links({"officeDocument": "word/document.xml"}))
        file.writestr("word/_rels/document.xml.rels", links({name: f"{name}.xml" for name in parts}))
        file.writestr("word/document.xml", f"{prologue}<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>")
        for name, content in parts.items():
            root = "hdr" if name == "header" else name
            file.writestr(f"word/{name}.xml", f"<w:{root} {NAMESPACES}>{content}</w:{root}>")
    return path
