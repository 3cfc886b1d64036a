import io

import docx
import openpyxl
import pytest

from pincite.compare.checklist_lines import questions_among, unnumbered
from pincite.compare.checklists import questions_of, shipped_names
from pincite.model.errors import PinciteError
from pincite.model.settings import Settings
from pincite.pipeline.operations.grid import grid_row
from tests.compare.versions import added

QUESTIONS = ("What is the cap, if any?", "投标保证金是多少？", "Governing law")
A, B, C = QUESTIONS


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word(*paragraphs, table=()):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    for text, style in paragraphs:
        document.add_paragraph(text, style)
    for row, texts in zip(document.add_table(len(table), 3).rows, table, strict=True) if table else ():
        for cell, text in zip(row.cells, texts, strict=False):
            cell.text = text
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


SAVED = {
    "plain.txt": f"{A}\n{B}\n{C}".encode(),
    "notepad.txt": f"{A}\r\n\r\n{B} \r\n{C}\r\n".encode("utf-16"),
    "numbered.txt": f"# Review\n1. {A}\n2、{B}\n- {C}\n(4) {C}\n".encode("gb18030"),
    "one column.csv": f'Question\n"{A}"\n{B}\n{C}\n'.encode("utf-8-sig"),
    "typed.csv": f"{A}\n{B}\n{C}\n".encode(),
    "titled.csv": f"sep=;\nChecklist;;\n;;\nNo.;Question;Why?\n1;{A};Is it a risk?\n2;{B};\n3;{C};\n".encode(),
    "headless.csv": f'1,"{A}",risk\n2,{B},money\n3,{C},law\n'.encode(),
    "pasted.txt": f"序号\t问题\n1\t{A}\n2\t{B}\n3\t{C}\n".encode(),
    "sheets.xlsx": workbook(
        [["Read me"]], [["Title"], [], [None, "No.", "Questions"], [None, 1, A]], [["问题"], [B], [C]]
    ),
    "bare.xlsx": workbook([[1, A], [2, B], [3, C]]),
    "outlined.xlsx": workbook([["No.", "Question"], [1, "Risks"], [1.1, A], [1.2, B], [2, C]]),
    "list.docx": word(
        ("Risks", "Heading 1"), (A, "List Number"), (B, "Heading 2"), ("Law", "Heading 1"), (C, "List Bullet")
    ),
    "table.docx": word(
        ("Prepared for the board", None), table=[("No.", "Question", "Answer"), ("1", A), ("2", B), ("3", C)]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_checklist_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert questions_of(tmp_path / name, Settings.load()) == QUESTIONS


@pytest.mark.parametrize(
    "text",
    [
        f"Contract review checklist\n\n3. Liability\n3.1 {A}\n3.2 {B}\n4. Law\n4.1 {C}",
        f"一、风险\n（一）{A}\n（二）{B}\n二、法律\n① {C}",
        f"Risks\n=====\n{A}\n{B}\n--- Law ---\n{C}",
        f"RISKS\n{A}\nMoney:\n{B}\nPart B\n{C}",
        f"Risks\n{A}\n\nMoney\n{B}\n{C}",
        f"【风险】\nQ1. {A}\nQ2: {B}\n- [ ] {C}",
        f"{A}\n-----\n{B}\n-----\n{C}\n-----",
        f"Risks\n• {A}\n• 3.2{B}\n• (a) {C}",
    ],
)
def test_a_lists_own_numbers_headings_and_rules_are_not_questions(text):
    assert questions_among(text.splitlines()) == QUESTIONS


@pytest.mark.parametrize(
    "lines",
    [
        ("Governing law", A, "VAT", B, "Term:", "Price:"),
        ("Section 3.1: what does it say?", "Clause 7 says what?", "第3.1条规定了什么？", "3.1条规定了什么？"),
        ("3.1 and Schedule 2: do they agree?", "3.2与附件五是否一致？", "0.5% a day?", "30 days' notice?", "5年质保？"),
    ],
)
def test_topics_addresses_and_quantities_are_kept(lines):
    assert questions_among(lines) == lines


@pytest.mark.parametrize("question", ["项目名称是什么？", "中标人如何确定？", "Is there a cap?"])
def test_a_number_goes_whatever_word_follows_it(question):
    assert unnumbered(f"3.1 {question}") == question


def test_a_numbered_question_is_not_answered_from_the_section_of_that_number(desk):
    text = "# Supply\n\n3.1 Notices are given by post.\n\n3.2 The warranty period is 18 months.\n"
    question = "3.1 How long is the warranty period?"
    (answer,) = grid_row(desk.questions, [question], added(desk, text, "supply.md")).answers
    assert answer.question == question and "18 months" in answer.citations[0].cited_text


def test_the_shipped_checklists_go_by_name():
    assert shipped_names() == ["contract", "tender"]
    assert "Which law governs the agreement?" in questions_of("contract", Settings.load())
    assert B in questions_of("tender", Settings.load())


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (None, "checklist_not_found"),
        (b"Question\n\n", "empty_checklist"),
        (b"%PDF-1.7", "unsupported_format"),
        (SAVED["bare.xlsx"][:900], "corrupt_file"),
        ("".join(f"Is item {n} there?\n" for n in range(501)).encode(), "too_many_questions"),
    ],
)
def test_a_bad_checklist_is_named(tmp_path, content, code):
    if content:
        (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(PinciteError, match=r"list\.csv") as raised:
        questions_of(tmp_path / "list.csv", Settings.load())
    assert raised.value.code == code


def test_a_checklist_is_read_under_the_parsers_deadline(tmp_path):
    (tmp_path / "list.xlsx").write_bytes(workbook([["Question"], [A]]))
    with pytest.raises(PinciteError, match=r"list\.xlsx made no progress"):
        questions_of(tmp_path / "list.xlsx", Settings(parse_timeout=0.001))
