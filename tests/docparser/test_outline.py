from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.model.errors import InputError
from tests.docparser.documents import PROSE, assert_well_formed, headings, parse_text, texts

SENTENCE = "投标人应当按照招标文件的要求编制投标文件。"


def ids(folder: Path, *lines: str, **settings: object) -> list[str]:
    parse = parse_text(folder, "\n".join(lines), **settings)
    assert_well_formed(parse)
    return [section.section_id for section in parse.sections if section.label]


def test_chinese_numbering_nests_and_becomes_digits(tmp_path: Path) -> None:
    lines = [
        "第一百三十四章 总则",
        "第二节 要求",
        "一、范围",
        f"（一）{SENTENCE}",
        f"1.{SENTENCE}",
        f"（二）{SENTENCE}",
    ]
    found = ids(tmp_path, *lines, "第一百三十五章 附则", f"第五条 {SENTENCE}", "附件五 付款表", SENTENCE)
    assert [each.removeprefix("ch134/sec2/") for each in found] == [
        "ch134", "ch134/sec2", "item1", "item1/item1", "item1/item1/1", "item1/item2", "ch135", "ch135/art5", "att5",
    ]  # fmt: skip


def test_i_is_a_letter_after_h_and_a_numeral_before_ii(tmp_path: Path) -> None:
    lines = [f"({label}) pay on time;" for label in ("g", "i", "ii", "h", "i", "j")]
    found = ids(tmp_path, "ARTICLE IV", "TERM", "4.1 The buyer shall:", *lines)
    assert [each.removeprefix("art4/4.1/") for each in found[2:]] == [
        "item-g", "item-g/item1", "item-g/item2", "item-h", "item-i", "item-j",
    ]  # fmt: skip


def test_a_run_in_heading_is_a_title_with_its_body_as_child(tmp_path: Path) -> None:
    title, body = parse_text(tmp_path, f"Section 8.2 Governing Law. {PROSE}").sections
    assert (title.text_content, title.label, title.label_kind, title.number) == (
        "Section 8.2 Governing Law.", "Section 8.2", "section", "8.2",
    )  # fmt: skip
    assert (body.text_content, body.parent_id, title.subtree_end) == (PROSE.strip(), "sec8.2", body.end)


def test_a_list_that_restarts_is_nested_if_the_outer_one_goes_on(tmp_path: Path) -> None:
    lines = [
        "一、清单",
        SENTENCE,
        "一、水泵",
        SENTENCE,
        "二、阀门",
        SENTENCE,
        "三、管道",
        SENTENCE,
        "二、商务",
        SENTENCE,
    ]
    assert ids(tmp_path, *lines) == ["item1", "item1/item1", "item1/item2", "item1/item3", "item2"]


def test_a_list_inside_a_subclause_does_not_end_its_clause(tmp_path: Path) -> None:
    lines = ["1. 总则", f"1.1 {SENTENCE}", f"1. {SENTENCE}", f"2. {SENTENCE}", f"1.2 {SENTENCE}", "2. 交货", SENTENCE]
    assert ids(tmp_path, *lines) == ["1", "1/1.1", "1/1.1/1", "1/1.1/2", "1/1.2", "2"]


def test_clauses_may_be_numbered_straight_through_the_sections_of_a_chapter(tmp_path: Path) -> None:
    lines = ["第三章 合同", "第一节 交货", f"3.1 {SENTENCE}", f"3.2 {SENTENCE}", "第二节 付款", f"3.3 {SENTENCE}"]
    assert ids(tmp_path, *lines) == ["ch3", "ch3/sec1", "ch3/sec1/3.1", "ch3/sec1/3.2", "ch3/sec2", "ch3/sec2/3.3"]


def test_a_data_sheet_does_not_hold_the_clauses_after_it(tmp_path: Path) -> None:
    lines = ["第三节 专用合同条款", "专用合同条款数据表", SENTENCE, "1. 一般约定", SENTENCE, "2. 发包人", SENTENCE]
    assert ids(tmp_path, *lines) == ["sec3", "sec3/1", "sec3/2"]


def test_a_repeated_label_gets_its_own_id(tmp_path: Path) -> None:
    assert ids(tmp_path, "附件1 清单", SENTENCE, "附件1 图纸", SENTENCE) == ["att1", "att1~2"]


def test_an_attachment_between_chapters_belongs_to_its_chapter(tmp_path: Path) -> None:
    lines = ["第一章 须知", SENTENCE, "附件1 收费", SENTENCE, "第二章 合同", SENTENCE]
    assert ids(tmp_path, *lines) == ["ch1", "ch1/att1", "ch2"]


@pytest.mark.parametrize("ending", ["........ 3", " 3", ""])
def test_a_contents_page_is_furniture(tmp_path: Path, ending: str) -> None:
    chapters = ["第一章 公告", "第二章 须知", "第三章 合同"]
    lines = ["目录", *(chapter + ending for chapter in chapters), *(f"{chapter}\n{SENTENCE}" for chapter in chapters)]
    parse = parse_text(tmp_path, "\n".join(lines))
    assert texts(parse, "furniture") == lines[:4]
    assert headings(parse) == list(zip(["ch1", "ch2", "ch3"], chapters, strict=True))


def test_lists_and_mentions_of_parts_are_no_headings(tmp_path: Path) -> None:
    chapters = ["第一章 公告", "第二章 须知", "第三章 合同"]
    lines = [
        chapters[0],
        "本文件包括：",
        *chapters,
        SENTENCE,
        "附件七所列内容是本文件的组成部分。",
        "Schedule 2 forms part of it.",
    ]
    assert ids(tmp_path, *lines, chapters[1], SENTENCE, chapters[2], SENTENCE) == ["ch1", "ch2", "ch3"]


def test_a_bare_number_is_a_label_only_in_a_sequence(tmp_path: Path) -> None:
    lines = ["1总则", SENTENCE, "2招标文件", SENTENCE, "27 Farm Street", "3.5万元以上的另行约定。"]
    assert ids(tmp_path, *lines) == ["1", "2"]


def test_tables_that_pointers_name_have_titles(tmp_path: Path) -> None:
    lines = [
        "第二章 投标人须知",
        "投标人须知前附表",
        SENTENCE,
        "《专用合同条款数据表》",
        SENTENCE,
        "详见投标人须知前附表",
        SENTENCE,
    ]
    assert texts(parse_text(tmp_path, "\n".join(lines)), "title") == [lines[0], lines[1], lines[3]]


def test_a_name_and_colon_is_a_heading_among_headings(tmp_path: Path) -> None:
    parse = parse_text(tmp_path, f"一、范围\n{SENTENCE}\n二、税费：{SENTENCE}\n三、争议\n{SENTENCE}")
    assert texts(parse, "title") == ["一、范围", "二、税费：", "三、争议"]


def test_users_can_add_label_patterns(tmp_path: Path) -> None:
    lines = ["Lot 7 Pumps", PROSE, "Lot 8 Valves", PROSE]
    assert ids(tmp_path, *lines, label_patterns=(r"chapter=Lot (\d+)",)) == ["ch7", "ch8"]
    with pytest.raises(InputError, match="KIND=REGEX"):
        ids(tmp_path, *lines, label_patterns=("Lot (",))


def test_signature_blocks_are_typed_and_many_are_reported(tmp_path: Path) -> None:
    block = f"{SENTENCE}\n投标人：（盖章）\n法定代表人：（签字）\n日期： 年 月 日\n"
    parse = parse_text(tmp_path, block * 10)
    assert (len(texts(parse, "signature")), parse.warnings) == (30, ())
    assert [note.code for note in parse_text(tmp_path, block * 11).warnings] == ["many_signatures"]
    with pytest.raises(InputError, match="11 signature blocks"):
        parse_text(tmp_path, block * 11, refuse_many_signatures=True)


def test_the_profile_names_title_date_and_parties(tmp_path: Path) -> None:
    opening = "This Supply Agreement is made on the 3rd day of May, 2024 between Acme Tools, Inc. and Brill Pumps Ltd."
    parse = parse_text(tmp_path, f"Exhibit 10.5\nSUPPLY AGREEMENT\n{opening}\n1. Term. {PROSE}")
    assert (parse.profile.title, parse.profile.date) == ("SUPPLY AGREEMENT", "2024-05-03")
    assert parse.profile.parties == ("Acme Tools, Inc", "Brill Pumps Ltd")
    assert headings(parse) == [("1", "1. Term.")]
    profile = parse_text(
        tmp_path, "东湖泵站改造工程\n招 标 文 件\n招标人：东湖水务有限公司（盖章）\n二〇二五年三月"
    ).profile
    assert (profile.title, profile.date, profile.parties) == (
        "东湖泵站改造工程 招标文件",
        "2025-03",
        ("东湖水务有限公司",),
    )


LABELS = [
    "",
    "",
    "第一章 ",
    "第二章",
    "一、",
    "二、",
    "（一）",
    "1.",
    "2. ",
    "1.1 ",
    "2.1.3 ",
    "(a) ",
    "(i) ",
    "附件1",
    "Exhibit A ",
    "★3 ",
]
WORDS = [
    "",
    "总则",
    "\U00020bb7野家",
    SENTENCE,
    "Term. It runs.",
    PROSE,
    "目录",
    "……… 3",
    "By: ____",
    "金额：5",
    "a\tb\tc",
    "# **x**",
]


@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(WORDS)), max_size=30))
def test_any_text_gives_a_sound_tree_and_loses_no_letter(tmp_path: Path, lines: list[tuple[str, str]]) -> None:
    text = "Start\n" + "\n".join(label + words for label, words in lines)
    parse = parse_text(tmp_path, text)
    assert_well_formed(parse)
    assert list(filter(str.isalpha, parse.text)) == list(filter(str.isalpha, text))


def test_a_party_is_a_whole_name_and_no_defined_term(tmp_path: Path) -> None:
    opening = "It is between Elm Tools, Inc. and First Bank of Utah, N.A., and binds any Group Company."
    profile = parse_text(tmp_path, f"LOAN AGREEMENT DATED MAY 3, 2024\n{opening}").profile
    assert (profile.title, profile.parties) == ("LOAN AGREEMENT", ("Elm Tools, Inc", "First Bank of Utah, N.A"))
    assert parse_text(tmp_path, "招标公告\n1.采购人信息\n名 称：东湖大学").profile.parties == ("东湖大学",)
