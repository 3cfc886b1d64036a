"""The usual types of clause are known in a question and in a passage, whatever words either uses."""

import pytest

from pincite.language.folding import fold
from pincite.router.query.search import build_search
from pincite.router.retrieval.typical import type_signals
from tests.asking import document

_CLAUSES = {
    "governing_law": "This Agreement shall be governed by and construed under the laws of the State of Vermont.",
    "audit_rights": "On ten days' notice the Buyer's accountants may inspect and audit the Mill's books and records.",
    "force_majeure": "Neither party is liable for delay caused by flood, war or acts of God beyond its control.",
    "no_soliciting_employees": "Neither party shall solicit for employment or hire any employee of the other party.",
}
_QUESTIONS = {
    "governing_law": "Whose legal system do we go by?",
    "audit_rights": "Are they allowed to look through our accounts?",
    "force_majeure": "Are we excused if an earthquake stops deliveries?",
    "no_soliciting_employees": "Are we free to poach their people?",
}


@pytest.mark.parametrize("name", _CLAUSES)
def test_a_question_leads_to_the_clause_of_its_type(desk, name):
    types = build_search(fold(_QUESTIONS[name])).types
    assert max(types, key=types.get) == name

    text = document(*(f"{number}. {words}" for number, words in enumerate(_CLAUSES.values(), 1)))
    (opened,) = desk.questions.shards.open([desk.add(text)])
    best = int(type_signals(types, [opened])["type_chance"].argmax())
    assert _CLAUSES[name] in opened.parse.text[slice(*opened.index.passage_span(best))]


@pytest.mark.parametrize("question", ["What colour are the uniforms?", "适用哪里的法律？", "?"])
def test_other_questions_ask_for_no_type(question):
    assert not build_search(fold(question)).types


def test_a_chinese_document_is_not_taken_to_lack_an_english_type(desk):
    (opened,) = desk.questions.shards.open([desk.add(document("第一条 本合同适用中华人民共和国法律。"))])
    assert not any(own.any() for own in type_signals({"governing_law": 1.0}, [opened]).values())
