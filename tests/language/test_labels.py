import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.language.folding import fold
from pincite.language.labels import find_labels, leading_label


@pytest.mark.parametrize(
    ("text", "printed", "kind", "number"),
    [
        ("第一百三十四章 总则", "第一百三十四章", "chapter", "134"),
        ("第二節 要求", "第二節", "section", "2"),
        ("第三部分投标人须知", "第三部分", "part", "3"),
        ("十二、其它", "十二、", "item", "12"),
        ("（一）总则", "（一）", "item", "1"),
        ("③抽取", "③", "item", "3"),
        ("３．４．１投标保证金", "３．４．１", "clause", "3.4.1"),
        ("★5.1人员要求", "5.1", "clause", "5.1"),
        ("1.2025年的业绩", "1.", "clause", "1"),
        ("附 件1：收费", "附 件1", "attachment", "1"),
        ("ARTICLE IV TERM", "ARTICLE IV", "article", "4"),
        ("Article Twenty-One", "Article Twenty-One", "article", "21"),
        ("Section 8.02 Notices", "Section 8.02", "section", "8.2"),
        ("Exhibit C-1", "Exhibit C-1", "attachment", "c-1"),
        ("(ii) second", "(ii)", "item", "2"),
        ("(c) third", "(c)", "item", "c"),
    ],
)
def test_leading_labels(text: str, printed: str, kind: str, number: str) -> None:
    label = leading_label(text)
    assert label and (text[label.start : label.end], label.kind, label.number) == (printed, kind, number)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3.5万元",
        "2.5% of it",
        "1.5 million",
        "2025年3月",
        "30 days",
        "U.S. law",
        "e.g. this",
        "Parts of it",
        "一致同意",
    ],
)
def test_quantities_and_words_are_no_labels(text: str) -> None:
    assert leading_label(text) is None


def test_addresses_in_running_text() -> None:
    text = "见第三章第二节、第3.4.1条和附录五; see Section 8.2(a)(ii), Schedule 2 and Exhibit A."
    assert [(text[each.start : each.end], each.kind, each.number, each.family) for each in find_labels(fold(text))] == [
        ("第三章", "chapter", "3", None),
        ("第二节", "section", "2", None),
        ("第3.4.1条", "clause", "3.4.1", None),
        ("附录五", "attachment", "5", "附录"),
        ("Section 8.2(a)(ii)", "section", "8.2", None),
        ("Schedule 2", "attachment", "2", "schedule"),
        ("Exhibit A", "attachment", "a", "exhibit"),
    ]
    assert find_labels("section 8.2(a)(ii)")[0].items == ("a", "2")


@pytest.mark.parametrize(
    "text", ["we shall schedule a call", "附件3份", "与附件一致", "the counterpart is signed", "3.5万元"]
)
def test_ordinary_words_are_no_addresses(text: str) -> None:
    assert find_labels(fold(text)) == []


@given(
    st.lists(st.sampled_from([*"第章条一十百零附件().、 -0123aivx\U00020bb7", "section ", "exhibit ", "twenty"])).map(
        "".join
    )
)
def test_labels_are_ordered_spans_of_any_text(text: str) -> None:
    found = [position for label in find_labels(fold(text)) for position in (label.start, label.end)]
    assert found == sorted(found) and all(position <= len(text) for position in found)
    label = leading_label(text)
    assert label is None or 0 <= label.start < label.end <= len(text)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("与附件三一致", "3"),
        ("和附件一一样吗", "1"),
        ("附件十一一致", "11"),
        ("附件十一样品清单", "11"),
        ("附件一律师函", "1"),
    ],
)
def test_a_word_that_starts_with_one_is_no_part_of_the_number(text: str, number: str) -> None:
    assert [label.number for label in find_labels(text)] == [number]


@pytest.mark.parametrize("text", ["3.1 月租金为八万元", "3.1人选由甲方确认", "3.1 年利率为4%"])
def test_a_clause_may_begin_with_a_word_that_begins_with_a_measure(text: str) -> None:
    assert leading_label(text).number == "3.1"
