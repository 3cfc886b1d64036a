from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from pincite.language.terms import terms
from pincite.shards.keywords import KeywordIndex, build_postings, term_keys

_TEXT = st.lists(
    st.sampled_from([*"保证金付款\U00020bb7 ,.;\n\0\u200bﬁ1", "000", "pay", "fee", "the"]), max_size=25
).map("".join)


@given(st.lists(st.tuples(_TEXT, _TEXT), max_size=5))
def test_the_index_holds_exactly_the_terms_that_a_question_is_cut_into(passages):
    arrays = build_postings([text for text, _ in passages], [context for _, context in passages])
    held = [{*terms(text), *terms(context)} for text, context in passages]
    counts = Counter(term for found in held for term in found)
    assert len(arrays["term_keys"]) == len(counts)
    for term in counts:
        found = KeywordIndex(arrays).postings(term_keys([term])).passages.tolist()
        assert found == [number for number, own in enumerate(held) if term in own]
