import io

import openpyxl
import pytest

from pincite.compare.checklists import questions_of, shipped_names
from pincite.model.errors import PinciteError
from pincite.model.settings import Settings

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
}


@pytest.mark.parametrize("name", SAVED)
def test_a_checklist_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert questions_of(tmp_path / name, Settings.load()) == QUESTIONS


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
