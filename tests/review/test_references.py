import pytest

from tests.asking import document
from tests.review.checking import checked, kinds, marked, notes

CONTRACT = [
    "# 1. Payment",
    "1.1 The Customer shall pay:",
    "(a) the fees; and",
    "(b) the expenses.",
    "1.2 Prices are fixed.",
    "# 2. Termination",
    "2.1 Either party may end this Agreement.",
    "# 3. General",
]
TENDER = [
    "# 第一章 招标公告",
    "公告正文。",
    "# 第二章 采购需求",
    "## 一、人员配备表",
    "需求正文。",
    "# 第三章 投标文件格式",
    "格式正文。",
]


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        ("Fees are set out in Section 9.4.", ["Section 9.4"]),
        ("The duties in Sections 1.2 and 2.7 survive.", ["2.7"]),
        ("Costs under Section 1.4(d) are due at once.", ["Section 1.4(d)"]),
        ("See Error! Reference source not found. for more.", ["Error! Reference source not found."]),
        ("Costs under Section 1.1(b) and Article II are due at once.", []),
        ("The shares are exempt under Section 4(a)(2) of the Securities Act.", []),
        ("Terms used in Sections 5.1, 5.2 and 5.3 of the Credit Agreement apply.", []),
        ("See Paragraph 29, “Termination” of the City's Terms of Bidding.", []),
        ("Stock is kept. Section 3.2. Records. The duty in Section 3.2 survives.", []),
        ("Licences 3.1.1 Grants are made. The grant in Section 3.1.1 survives.", []),
        ("Data is handled as defined in 45 CFR §160.103.", []),
        ("Payments comply with Section 409A and Section 1542.", []),
        ("Section 12 of the Exchange Act applies. Reports under Section 12 are filed.", []),
    ],
)
def test_english_references(desk, sentence, missing):
    check = checked(desk, *CONTRACT, f"3.1 {sentence}")
    assert marked(check) == [[each] for each in missing]
    assert set(kinds(check)) <= {"dangling_reference"}


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("评标办法详见第五章。", ["dangling_reference"]),
        ("格式详见第二章《投标文件格式》。", ["mismatched_reference"]),
        ("格式详见第四章“投标文件格式”。", ["mismatched_reference"]),
        ("请按第二章投标文件格式编制。", ["mismatched_reference"]),
        ("格式详见第三章《响应文件格式》。", []),
        ("人员详见第二章《人员配备表》。", []),
        ("依照《中华人民共和国民法典》第五百八十五条处理。", []),
        ("设备应符合GB/T 1234-2020中第六章的规定。", []),
        ("依照政府采购法第六章处理。", []),
    ],
)
def test_chinese_references(desk, sentence, found):
    assert kinds(checked(desk, *TENDER[:2], sentence, *TENDER[2:])) == found


def test_a_number_with_another_clauses_title_cites_both(desk):
    (finding,) = checked(desk, *CONTRACT, "3.1 This is subject to Section 1 (Termination).").findings
    assert finding.kind == "mismatched_reference"
    assert "Termination" in finding.citations[-1].cited_text


def test_lost_numbering_is_one_note(desk):
    check = checked(desk, *CONTRACT, *(f"3.{n} The duty in Section 7.{n} survives." for n in range(1, 9)))
    assert (kinds(check), len(notes(check, "references_not_checked"))) == ([], 1)


def test_attachments_that_were_not_supplied_are_one_note(desk):
    check = checked(desk, *CONTRACT, "3.1 The goods are in Exhibit A, and the prices in Exhibit B and Schedule 4.")
    (note,) = notes(check, "attachments_not_supplied")
    assert (kinds(check), note.endswith("Exhibit A, Exhibit B, Schedule 4.")) == ([], True)


@pytest.mark.parametrize(
    ("reference", "found"),
    [("附件九", ["dangling_reference"]), ("附件二", []), ("附表1", []), ("附件一", []), ("附件3《廉洁协议》", [])],
)
def test_an_attachment_among_its_fellows(desk, reference, found):
    blocks = ["# 第一条 交货", f"交货地点见{reference}。", "# 附件1 交货清单", "清单正文。", "# 廉洁协议", "协议正文。"]
    check = checked(desk, *blocks)
    assert kinds(check) == found
    assert bool(notes(check, "attachments_not_supplied")) is (reference == "附件二")


def test_an_attachment_may_be_a_file(desk):
    check = checked(desk, *CONTRACT, "3.1 Prices are in Schedule 2.", Schedule_2=document("Each sensor costs little."))
    assert (kinds(check), notes(check, "attachments_not_supplied")) == ([], [])


def test_a_long_sentence_is_cut_between_words(desk):
    (finding,) = checked(desk, *CONTRACT, f"3.1 Fees {'notwithstanding ' * 30}under Section 9.4 are due.").findings
    assert finding.citations[0].cited_text.startswith("notwithstanding ")
