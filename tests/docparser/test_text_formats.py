import textwrap
from pathlib import Path

import pytest

from tests.docparser.documents import PROSE, cells, headings, only_table, parse_file, parse_text, texts

SIMPLIFIED = "投标保证金为人民币五万元，应当在开标前缴纳。"
TRADITIONAL = "投標保證金為新臺幣五萬元，應當在開標前繳納。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        (SIMPLIFIED + "\U00020bb7", "gb18030"),
        (TRADITIONAL, "big5"),
        (PROSE.strip(), "utf-16-le"),
        ("The café’s fee is £5 – payable on the buyer’s “first demand”.", "cp1252"),
    ],
)
def test_encodings_are_detected(tmp_path: Path, text: str, encoding: str) -> None:
    (tmp_path / "stored").write_bytes(f"{text}\r\n".encode(encoding))
    parse = parse_file(tmp_path / "stored")
    assert (parse.text, parse.format, parse.pages, parse.warnings) == (text, "text", (), ())


def test_a_few_bad_bytes_are_reported(tmp_path: Path) -> None:
    (tmp_path / "stored").write_bytes((SIMPLIFIED * 9).encode()[:-1])
    assert [note.code for note in parse_file(tmp_path / "stored").warnings] == ["bad_encoding"]


def test_hard_wrapped_paragraphs_are_joined(tmp_path: Path) -> None:
    clauses = [f"{number}. {PROSE}See Schedule 2 for the rates of the Buyer." for number in (1, 2, 3)]
    assert texts(parse_text(tmp_path, "\n".join(textwrap.fill(each, 70) for each in clauses)), "paragraph") == clauses
    chinese = [f"第{number}条 {SIMPLIFIED * 4}" for number in "一二三"]
    assert texts(parse_text(tmp_path, "\n".join(textwrap.fill(each, 35) for each in chinese)), "paragraph") == chinese


def test_clauses_on_one_long_line_are_parted(tmp_path: Path) -> None:
    parse = parse_text(tmp_path, f"2.1 Delivery. {PROSE}2.2 Risk. {PROSE}It is subject to Sec. 2.1 Delivery.")
    assert headings(parse) == [("2.1", "2.1 Delivery."), ("2.2", "2.2 Risk.")]


def test_markdown_reads_as_rendered(tmp_path: Path) -> None:
    source = """\
        # Supply Agreement

        ## Payment

        Pay **within** <u>30</u> [days](https://example.com) &amp; no
        later, to <Bank name>.<!-- draft -->

        3. First duty applies.
        4. Second duty applies.

        - [x] insured

        ### Rates

        | Item | Price |
        |---|---|
        | Pump<br>Valve | *5* |
    """
    parse = parse_text(tmp_path, textwrap.dedent(source))
    assert parse.format == "markdown"
    assert texts(parse, "paragraph") == [
        "Supply Agreement",
        "Pay within 30 days & no later, to <Bank name>.",
        "3. First duty applies.",
        "4. Second duty applies.",
        "☑ insured",
    ]
    assert headings(parse) == [("h-payment", "Payment"), ("h-payment/h-rates", "Rates")]
    assert cells(parse) == [["Item", "Price"], ["Pump\nValve", "5"]]
    assert only_table(parse).rows[0].header


def test_html_tables_keep_merged_cells(tmp_path: Path) -> None:
    source = '<table><tr><td rowspan="2">A</td><td>B</td></tr><tr><td>C</td></tr></table>'
    first, second = only_table(parse_text(tmp_path, source)).rows
    assert (first.cells[0].row_span, second.cells[0].column) == (2, 1)


def test_redaction_marks_do_not_make_text_markdown(tmp_path: Path) -> None:
    text = "The fee is [***] per unit and [**] per year, or *** in all."
    assert parse_text(tmp_path, text).text == text


def test_a_table_rule_of_single_dashes_makes_text_markdown(tmp_path: Path) -> None:
    parse = parse_text(tmp_path, "| Stage | Share |\n|-|-|\n| Deposit | 30% |\n")
    assert cells(parse) == [["Stage", "Share"], ["Deposit", "30%"]]
