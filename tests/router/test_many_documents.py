"""Ranking a large store from a sample, a few lists and some candidates, against reading every list."""

import numpy as np
import pytest

from pincite.router.query.descriptions import clues_of
from pincite.router.retrieval.documents import counted, keys_of, rank_documents
from pincite.router.retrieval.many_documents import rank_many

COMMON = ("suppli", "pay", "invoic", "deliveri", "warranti", "notic", "price")


class Store:
    """Nearly all hold the common words. 40 are Zephyr's, and three in seven are of 2021."""

    def __init__(self, size):
        self.numbers, self.listed = np.arange(1, size + 1), 0
        self.zephyr, of_2021 = self.numbers[7 :: size // 40], self.numbers[self.numbers % 7 < 3]
        self.holders = {(field, "zephyr"): self.zephyr for field in ("name", "opening", "anywhere")}
        self.holders |= {(field, "2021"): of_2021 for field in ("name", "opening", "anywhere")}
        chance = np.random.default_rng(1)
        for word in COMMON:
            self.holders["anywhere", word] = anywhere = self.numbers[chance.random(size) < 0.8]
            self.holders["often", word] = anywhere[chance.random(len(anywhere)) < 0.6]

    def look_up(self, keys, among):
        found = {key: self.holders.get(key, self.numbers[:0]) for key in keys}
        if among is None:
            self.listed += sum(map(len, found.values()))
            return found
        return {key: np.intersect1d(own, among) for key, own in found.items()}

    def ranked(self, question, among=None):
        among = self.numbers if among is None else among
        return rank_many(clues_of(question), self.look_up, self.numbers, len(self.numbers), among).documents

    def words_of(self, number):
        return sum(number in holders for holders in self.holders.values())

    def exactly(self, question):
        holders = self.look_up(keys_of(clues := clues_of(question)), None)
        return rank_documents(clues, holders, counted(holders), len(self.numbers), self.numbers).documents


ASKED = "Zephyr supply agreement of 2021: payment, invoice, delivery, warranty, notice and price"


@pytest.mark.parametrize("size", [10_000, 100_000])
def test_common_words_and_a_year_still_choose_among_those_that_a_rare_name_selects(size):
    store = Store(size)
    ranked, listed = store.ranked(ASKED), store.listed
    exact = store.exactly(ASKED)
    assert listed < (store.listed - listed) / 3
    assert {own.number for own in ranked if own.described} == {own.number for own in exact if own.described}
    assert store.words_of(ranked[0].number) == store.words_of(exact[0].number)
    assert ranked[0].number in store.zephyr and ranked[0].number in store.holders["name", "2021"]


def test_common_words_alone_find_documents_that_hold_them_all():
    store = Store(10_000)
    for own in store.ranked("payment invoice delivery warranty")[:12]:
        assert all(own.number in store.holders["often", word] for word in COMMON[1:5])


def test_only_wanted_documents_that_hold_a_term_are_ranked():
    store = Store(10_000)
    assert [own.number for own in store.ranked("Zephyr", np.array([9, 8]))] == [8]
    assert store.ranked("xylophone") == store.ranked("?") == []


def test_a_small_collection_in_a_large_store_reads_no_list():
    store = Store(10_000)
    ranked = rank_many(clues_of(ASKED), store.look_up, few := store.numbers[:150], 10_000, few).documents
    assert ranked[0].number == 8 and not store.listed
