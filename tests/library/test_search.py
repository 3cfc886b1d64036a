"""Finding the document that a question means, among near twins, and keeping the index whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite import Library, PinciteError
from pincite.model.document import Profile
from pincite.router.query.descriptions import as_put_to, clues_of, without_description
from pincite.router.retrieval import many_documents

SUPPLY = """# Supply Agreement

This Supply Agreement is dated March 3, {year}, between {party} Ltd and Harbour Foods Ltd.

1. Payment

The Buyer shall pay each invoice within {days} days.

2. Governing law

This Agreement is governed by the laws of {law}.
"""
AMENDMENT = """# Amendment No. 1

This Amendment No. 1 amends the Supply Agreement dated March 3, 2022, between Quillon Ltd and Harbour Foods Ltd.

1. In Section 1, "75 days" is replaced by "20 days".
"""
TENDER = "# {project}招标文件\n\n项目名称：{project}\n\n一、保证金\n\n投标保证金为{bond}万元。\n"
FILES = {
    "1.md": SUPPLY.format(year=2019, party="Zephyr Metals", days=30, law="Ontario"),
    "2.md": SUPPLY.format(year=2021, party="Zephyr Metals", days=45, law="Texas"),
    "3.md": SUPPLY.format(year=2021, party="Brightwater", days=60, law="Scotland"),
    "4.md": SUPPLY.format(year=2022, party="Quillon", days=75, law="Ireland"),
    "5.md": AMENDMENT,
    "6.md": TENDER.format(project="青石镇泵站改造项目", bond=8),
    "7.md": TENDER.format(project="临江医院食堂服务项目", bond=3),
    "NorthGate_2020.md": "# Annual report\n\nRevenue was USD 7 million.\n",
    "NorthGate_2023.md": "# Annual report\n\nRevenue was USD 9 million.\n",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Library(tmp_path_factory.mktemp("home")) as library:
        library.add_all(folder, collection="room")
        yield library


def found(library, query, **options):
    return list(dict.fromkeys(passage.document for passage in library.search(query, **options).passages))


@pytest.mark.parametrize(
    ("question", "document", "value"),
    [
        ("When must invoices be paid under the Brightwater agreement?", "3.md", "60 days"),
        ("Which law governs the 2019 Zephyr contract?", "1.md", "Ontario"),
        ("which law governs our agreement with zephyr of 2021?", "2.md", "Texas"),
        ("Which law governed Brightwater Ltd in 2019?", "3.md", "Scotland"),
        ("临江医院项目的投标保证金是多少？", "7.md", "3万元"),
        ("What was North Gate's revenue in FY23?", "NorthGate_2023.md", "USD 9 million"),
    ],
)
def test_a_question_finds_the_document_that_it_describes(library, question, document, value):
    answer = library.ask(question, collection="room")
    assert answer.question == question and value in answer.answer
    assert {passage.document for passage in answer.passages} == {document} == set(found(library, question)[:1])
    assert document in next(note.message for note in answer.notes if note.code == "documents_chosen")


def test_a_question_may_describe_two_documents_or_follow_on_or_reach_an_amendment(library):
    def read(question, **options):
        notes = library.ask(question, collection="room", **options).notes
        chosen = next(note.message for note in notes if note.code == "documents_chosen")
        return {name for name in FILES if f" {name}" in chosen}

    assert read("What do Brightwater and Zephyr Metals say about payment?") == {"1.md", "2.md", "3.md"}
    assert read("When is payment due to Brightwater?", conversation="a") == {"3.md"}
    assert read("And the governing law?", conversation="a") == {"3.md"}
    assert read("Which law governs the Quillon agreement?") == {"4.md", "5.md"}
    assert "20 days" in library.ask("When must invoices be paid to Quillon?", collection="room").answer


@pytest.mark.parametrize("collection", [None, "room"])
def test_a_store_too_large_for_whole_lists_finds_the_same_document(library, monkeypatch, collection):
    for name, value in (("_FEW", 0), ("_SAMPLED", 4), ("_CANDIDATES", 4), ("_MOST_LISTED", 8)):
        monkeypatch.setattr(many_documents, name, value)
    assert found(library, "the 2019 Zephyr contract: governing law", collection=collection)[0] == "1.md"
    assert found(library, "xylophone", collection=collection) == []


def test_a_search_gives_exact_spans_or_nothing(library):
    (passage,) = library.search("Scotland", limit=1).passages
    assert library.parse(passage.document_id).text[passage.start : passage.end] == passage.text
    assert "Scotland" in passage.text
    for query in ("xylophone", '" OR * NEAR(', "?", "\x00'); --"):
        assert library.search(query).passages == ()
    for options, code in (({"limit": 0}, "bad_limit"), ({"collection": ""}, "collection_not_found")):
        with pytest.raises(PinciteError) as caught:
            library.search("law", **options)
        assert caught.value.code == code


@given(st.text("the Acme 2021 contract with 项目的合同年 FY'&-.,?ﬁİ\n", max_size=40))
def test_leaving_out_a_description_only_takes_characters_away(question):
    shortened, rest = without_description(question, {clue.term for clue in clues_of(question)}), iter(question)
    assert all(character in rest for character in shortened.replace(" ", ""))
    assert without_description(question, ()) == " ".join(question.split())


@pytest.mark.parametrize(
    ("question", "shortened"),
    [
        ("Which law governs the 2021 Acme supply contract?", "Which law governs the contract?"),
        ("Under our agreement with Acme, may Acme resell?", "Under our agreement, may Acme resell?"),
        ("2021年临江医院项目的保证金是多少？", "项目的保证金是多少？"),
        ("What is the total contract price for Acme?", "What is the total contract price for Acme?"),
    ],
)
def test_only_the_words_that_describe_the_document_are_left_out(question, shortened):
    assert without_description(question, {"2021", "acm", "suppli", "临江", "江医", "医院"}) == shortened


def test_the_index_is_built_for_a_released_home_and_again_when_it_is_lost(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "homes/0.1.0.zip", home := tmp_path / "old")
    with Library(home) as library, closing(sqlite3.connect(home / "pincite.db", isolation_level=None)) as database:
        names = sorted(document.name for document in library.documents())
        for loss in ("SELECT 1", "DELETE FROM search_entries", "UPDATE search_entries SET version = '0'"):
            database.execute(loss)
            assert sorted(found(library, "deposit")) == names
        shutil.rmtree(next(home.rglob("document.parse")).parent)
        for loss in ("SELECT 1", "DELETE FROM search_entries"):  # a document without its files stops no search
            database.execute(loss)
            result = library.search("deposit")
            assert len({passage.document for passage in result.passages}) == 1 and "1 of 2" in result.notes[0].message


def test_a_collections_outdated_entry_is_made_again(tmp_path):
    (file := tmp_path / "lease.txt").write_text("The deposit is USD 4,800.")
    with Library(tmp_path / "own") as library, closing(sqlite3.connect(tmp_path / "own/pincite.db")) as database:
        library.add_all(file, collection="room")
        with database:
            database.execute("UPDATE search_entries SET version = '0'")
        found = library.search("deposit", collection="room")
        assert found.passages and not found.notes
        assert database.execute("SELECT version != '0' FROM search_entries").fetchall() == [(1,)]


def test_the_commands_search_and_ask_a_collection(command):
    Path("3.md").write_text(FILES["3.md"])
    lines = [{"question": "Which law governs?", "collection": name} for name in ("room", "none")]
    Path("asked.jsonl").write_text("\n".join(map(json.dumps, lines)))
    command("add", "3.md", "--collection", "room")
    assert "Scotland" in command("ask", "Which law governs?", "--collection", "room")[1]
    answered, failed = map(json.loads, command("ask", "--questions", "asked.jsonl", "--json")[1].splitlines())
    assert "Scotland" in answered["answer"] and failed["error"]["code"] == "collection_not_found"
    assert command("ask", "Which law governs?", "3.md", "--collection", "room")[0] == 2
    assert command("search", "Scotland")[1].startswith("[1] 3.md")
    command("delete", "3.md")
    assert json.loads(command("search", "Scotland", "--json")[1]) == {"passages": [], "notes": []}


def test_a_reports_company_is_not_searched_for_inside_it_and_a_contracts_party_is():
    question, describing = "Did Zebulon Mills raise prices in FY22?", frozenset(["zebulon", "mill", "2022"])
    report, contract = (Profile(title, "2022", ("Zebulon Mills Inc",)) for title in ("FORM 10-K", "Supply Agreement"))
    assert as_put_to(report, question, describing) == "Did the company raise prices in 2022?"
    assert as_put_to(contract, question, describing) == question
