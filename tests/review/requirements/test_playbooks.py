"""Reading a playbook, and holding a contract against it."""

import docx
import openpyxl
import pytest

from pincite import InputError, Library
from pincite.pipeline.playbooks import shipped_names, shipped_playbook
from pincite.review.requirements.bans import claims_against, is_ban
from pincite.review.requirements.requirement import Requirement
from tests.asking import document

RULES = [
    "Payment terms must be at least 45 days from the date of the invoice",
    "Interest on any late payment must not exceed 1% for each month of it",
    "Confidentiality should last for at least three years after the term",
    "30 days' notice is required before any price may be raised by them",
]
CONTRACT = document(
    "Supply Agreement",
    "1. Payment",
    "1.1 The Buyer shall pay each invoice within thirty (30) days of receipt.",
    "2. Warranty",
    "2.1 The warranty period is two years from delivery.",
    "3. Term",
    "3.1 This Agreement runs for one year.",
    "3.2 It then renews for a year at a time, unless either party gives notice.",
    "4. Governing law",
    "4.1 This Agreement is governed by the laws of Singapore.",
)


@pytest.fixture(scope="module")
def rules_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playbooks")
    (folder / "contract.txt").write_text(CONTRACT)
    with Library(folder / "home") as library:

        def read(playbook):
            results = library.review(playbook, folder / "contract.txt").rows[0].results
            return [(own.label, own.mandatory) for own in sorted(results, key=lambda own: own.number)]

        yield read


def test_lines_that_look_wrapped_stay_rules_and_comments_and_marks_go(rules_of, tmp_path):
    lines = ["Acme purchasing playbook", "# Do not circulate: it must stay with us", *RULES, "Other:", "- 不得自动续期"]
    (file := tmp_path / "rules.txt").write_text("\n".join(lines), encoding="utf-8")
    assert rules_of(file) == [*zip([*RULES, "不得自动续期"], [True, True, False, True, True], strict=True)]


def test_a_word_file_has_a_rule_in_each_paragraph(rules_of, tmp_path):
    file = docx.Document()
    file.add_heading("Money", 1)
    for rule in RULES[:2]:
        file.add_paragraph(rule, "List Number")
    file.save(tmp_path / "rules.docx")
    assert rules_of(tmp_path / "rules.docx") == [(RULES[0], True), (RULES[1], True)]


def test_a_spreadsheet_gives_each_rule_its_topic_and_its_rank(rules_of, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["序号", "事项", "审查要求", "级别"],
        [1, "质保期", "不少于24个月", "必须"],
        [2, "续期", "不得自动续期", "建议"],
    ):
        book.active.append(row)
    book.save(tmp_path / "rules.xlsx")
    assert rules_of(tmp_path / "rules.xlsx") == [("质保期: 不少于24个月", True), ("不得自动续期", False)]


@pytest.mark.parametrize("name", shipped_names())
def test_every_line_of_a_shipped_playbook_is_a_rule(rules_of, name):
    assert [label for label, _ in rules_of(name)] == shipped_playbook(name).read_text(encoding="utf-8").splitlines()[1:]


def test_a_contract_named_in_place_of_a_playbook_is_refused_if_it_is_long(rules_of, tmp_path):
    (file := tmp_path / "long.txt").write_text("\n".join(f"The price of part P{n} must be fixed." for n in range(501)))
    with pytest.raises(InputError, match="501 rules"):
        rules_of(file)


@pytest.mark.parametrize(
    ("rule", "claim"),
    [
        ("The agreement must not renew automatically.", "The agreement will renew automatically."),
        ("There must be no lien on our goods.", "There is lien on our goods."),
        ("The contract shall not contain a penalty.", "There is a penalty."),
        ("The landlord must have no right of entry.", "The landlord has right of entry."),
        ("不得约定连带责任。", "合同约定连带责任。"),
    ],
)
def test_a_ban_is_looked_for_as_the_claim_that_the_thing_is_so(rule, claim):
    ban = Requirement(None, rule, mandatory=True, is_rule=True)
    assert is_ban(ban) and claims_against(ban)[0] == claim


@pytest.mark.model
def test_a_contract_is_held_against_rules_in_other_words(tmp_path):
    expected = {
        "Payment terms must be at least 45 days.": "deviates",
        "The warranty must last at least 12 months.": "met",
        "The agreement must not renew automatically.": "deviates",
        "The supplier must carry liability insurance.": "missing",
        "There must be no non-compete obligation.": "met",
    }
    (tmp_path / "rules.txt").write_text("\n".join(expected))
    (tmp_path / "contract.txt").write_text(CONTRACT)
    with Library(embedder="static") as library:
        results = library.review(tmp_path / "rules.txt", tmp_path / "contract.txt").rows[0].results
    assert {own.label: own.outcome for own in results} == expected
    assert results[0].reason == "thirty (30) days < 45 days" and "each invoice" in results[0].citations[0].cited_text
