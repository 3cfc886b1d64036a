from hypothesis import given
from hypothesis import strategies as st

from pincite.language.folding import fold
from pincite.language.sentences import split_sentences
from pincite.language.terms import terms


@given(st.text("ab A.;,:()1 \n。，；合同𠮷", max_size=300), st.integers(8, 60))
def test_sentences_hold_all_the_text_once(text, longest):
    spans = split_sentences(text, 0, len(text), longest)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
    assert all(0 < end - start <= longest for start, end in spans)


def test_abbreviations_and_labels_end_no_sentence():
    text = "8.2. Example Co. Ltd. pays U.S. Dollars under No. 4. It pays 1.5% more."
    assert [text[a:b] for a, b in split_sentences(text, 0, len(text), 600)] == [text[:52], "It pays 1.5% more."]


def test_search_terms_ignore_script_width_and_ligatures():
    assert terms(fold("臺灣 ＣＯＮ\u00adﬁdential Licences")) == terms(fold("台湾 confidential license"))
    assert "保函" in terms("收到保函后")
