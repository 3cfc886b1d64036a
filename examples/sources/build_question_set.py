"""Generate examples/question-set: python examples/sources/build_question_set.py"""

import io
import json
import random
from pathlib import Path

import docx
import pymupdf
from PIL import Image

FOLDER = Path(__file__).parents[1] / "question-set"
CLAUSES = {
    "How much is the deposit?": "The deposit is USD 4,800.",
    "How long is the notice period?": "The notice period is three months.",
    "When must the keys be returned?": "The keys must be returned within 2 days after the lease ends.",
    "What interest is charged on late rent?": "Late rent bears interest at 6% a year.",
}
NOISY = {
    "um how much is teh depositt": "The deposit is USD 4,800.",
    "hw long is the notise period pls": "The notice period is three months.",
    "whats the intrest on late rent": "Late rent bears interest at 6% a year.",
}
DEEP = {"冷却塔": "十八个月", "消防泵": "三年", "配电柜": "五年", "新风机组": "两年"}


def write_lease(docs: Path) -> None:
    lines = ["Workshop Lease", *(f"{number}. {clause}" for number, clause in enumerate(CLAUSES.values(), 1))]
    word, pdf, scan = docx.Document(), pymupdf.open(), pymupdf.open()
    page = pdf.new_page(width=595, height=300)
    for row, line in enumerate(lines):
        word.add_paragraph(line)
        page.insert_text((60, 70 + 36 * row), line, fontsize=12 if row else 18)
    word.save(docs / "lease.docx")
    pdf.save(docs / "lease.pdf", deflate=True, no_new_id=True)
    picture = page.get_pixmap(dpi=150, colorspace="gray").tobytes("png")
    scan.new_page(width=595, height=300).insert_image(page.rect, stream=picture)
    scan.save(docs / "lease-scan.pdf", deflate=True, no_new_id=True)
    Image.open(io.BytesIO(picture)).rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255).save(docs / "lease.jpg")


def write_long_tender(docs: Path) -> list[str]:
    """About 110,000 tokens of routine clauses, with the facts in the last chapter."""
    pick = random.Random(7).choice
    parts = (
        ["承包人", "监理人", "发包人"],
        ["开工", "停工", "复工", "移交"],
        ["施工日志", "检测记录", "竣工图纸", "材料台账"],
    )
    lines = []
    for chapter in range(1, 41):
        lines.append(f"第{chapter}章 现场管理")
        for number in range(1, 21):
            duties = ("{}应在{}之前整理{}，并将其副本交给对方留存备查。".format(*map(pick, parts)) for _ in range(5))
            lines.append(f"{chapter}.{number} {''.join(duties)}")
    facts = [f"{item}的保修期为{period}。" for item, period in DEEP.items()]
    lines += ["第41章 保修", *(f"41.{number} {fact}" for number, fact in enumerate(facts, 1))]
    (docs / "long-tender.txt").write_text("\n\n".join(lines) + "\n", encoding="utf-8")
    return facts


def main() -> None:
    docs = FOLDER / "docs"
    docs.mkdir(parents=True, exist_ok=True)
    write_lease(docs)
    forms = {"pdf": "lease.pdf", "word": "lease.docx", "scan": "lease-scan.pdf", "image": "lease.jpg"}
    cases = [(kind, name, *case) for kind, name in forms.items() for case in CLAUSES.items()]
    cases += [("noisy", "lease.pdf", *case) for case in NOISY.items()]
    facts = write_long_tender(docs)
    cases += [("deep", "long-tender.txt", f"{item}保修多久？", fact) for item, fact in zip(DEEP, facts, strict=True)]
    with (FOLDER / "questions.jsonl").open("w", encoding="utf-8") as file:
        for number, (kind, name, question, quote) in enumerate(cases, 1):
            line = {"id": f"q{number}", "question": question, "docs": [f"docs/{name}"], "kind": kind}
            print(
                json.dumps(line | {"evidence": [{"doc": f"docs/{name}", "quote": quote}]}, ensure_ascii=False),
                file=file,
            )


if __name__ == "__main__":
    main()
