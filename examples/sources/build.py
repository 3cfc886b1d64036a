"""Print the example documents as PDF: python examples/sources/build.py"""

import io
from pathlib import Path

import pymupdf
from markdown_it import MarkdownIt

SOURCES = Path(__file__).parent
STYLE = """
body { font-family: serif; font-size: 11pt; line-height: 1.6 }
h1 { font-size: 15pt; margin-top: 24pt } h2 { font-size: 12.5pt; margin-top: 14pt }
h1.cover { font-size: 21pt; text-align: center; margin: 30pt 0 }
table { border-collapse: collapse; width: 100% }
td, th { border: 0.6pt solid black; padding: 4pt 14pt; text-align: left }
"""


def build(name: str) -> None:
    html = MarkdownIt("commonmark").enable("table").render((SOURCES / f"{name}.md").read_text(encoding="utf-8"))
    story, page, buffer = pymupdf.Story(html, user_css=STYLE), pymupdf.paper_rect("a4"), io.BytesIO()
    writer, more = pymupdf.DocumentWriter(buffer), True
    while more:
        device = writer.begin_page(page)
        more, _ = story.place(pymupdf.Rect(72, 72, page.width - 72, page.height - 80))
        story.draw(device)
        writer.end_page()
    writer.close()
    with pymupdf.open(stream=buffer.getvalue()) as pdf:
        for printed in pdf:
            printed.insert_text((page.width / 2, page.height - 44), str(printed.number + 1), fontsize=9)
        pdf.subset_fonts()
        pdf.save(SOURCES.parent / f"{name}.pdf", garbage=4, deflate=True, no_new_id=True)


if __name__ == "__main__":
    build("tender")
    build("contract")
    build("contract-returned")
