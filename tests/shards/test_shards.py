import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from pincite.model.answer import Turn
from pincite.model.errors import NotFoundError
from pincite.shards import vectors
from pincite.store.files import container
from pincite.store.files.parse_file import parse_key
from tests.asking import CONTRACT, TENDER, Desk, document

QUESTIONS = ["质保期多久", "那违约金呢？", "第三章第二节与附件五一致吗"]


def conversation(desk, ref, pause):
    answers, history = [], []
    for question in QUESTIONS * 2:
        answer = desk.ask(question, ref, history=history)
        history.append(Turn.of(answer, ()))
        answers.append(replace(answer, timings_ms={}))
        desk.now += pause
    return answers


@pytest.mark.parametrize(("pause", "expired"), [(6 * 60, "buffer"), (31 * 60, "context")])
def test_no_expiry_changes_an_answer(desk, pause, expired):
    ref = desk.add(TENDER)
    warm = conversation(desk, ref, 0)
    assert desk.questions.shards.stats()[expired]["evictions"] == 0
    assert conversation(desk, ref, pause) == warm
    assert desk.questions.shards.stats()[expired]["evictions"] > 0


def test_unused_context_goes_to_the_archive_and_anchors_stay(desk):
    ref, shards = desk.add(TENDER), desk.questions.shards
    shard_id = desk.ask("质保期多久", ref).source_shards[0]
    assert shards.shard(ref, shard_id).tier == "context"
    anchors = shards.stats()["anchor"]["resident"]
    for _ in range(2):
        desk.now += 20 * 60
        shards.describe(ref)  # keeps the document open without reading a shard
    assert shards.shard(ref, shard_id).tier == "archive"
    assert shards.stats()["anchor"]["resident"] == anchors > 0


def test_the_memory_cap_closes_whole_documents(tmp_path):
    roomy, tight = Desk(tmp_path), Desk(tmp_path, memory_cap_mb=0)
    first, second = (desk.ask("How long is the warranty?", TENDER, CONTRACT) for desk in (roomy, tight))
    assert (first.citations, first.passages) == (second.citations, second.passages)
    assert (
        tight.questions.shards.stats()["context"]["evictions"]
        > 0
        == roomy.questions.shards.stats()["context"]["evictions"]
    )


def test_prewarming_pins_anchors(desk):
    desk.questions.shards.prewarm([desk.add(TENDER)])
    stats = desk.questions.shards.stats()
    assert stats["anchor"]["resident"] > 10
    assert stats["context"]["resident"] == 0


@pytest.mark.parametrize("file", [TENDER, CONTRACT])
def test_shards_hold_all_but_the_furniture(desk, file):
    ref = desk.add(file)
    shards, parse = desk.questions.shards.describe(ref), desk.questions.shards.open([ref])[0].parse
    assert all(first.end <= second.start for first, second in pairwise(shards))
    body = "".join(section.text_content for section in parse.sections if section.section_type != "furniture")
    assert "".join("".join(shard.text for shard in shards).split()) == "".join(body.split())


def test_no_shard_outgrows_its_tier(desk):
    ref = desk.add(document("# 第一章 总则", "甲方应当按时付款。" * 1500, "。" * 9000))
    assert max(shard.tokens for shard in desk.questions.shards.describe(ref)) <= 4000


@pytest.mark.parametrize("damage", [b"", b"PINCITE\0junk", None])
def test_a_lost_or_damaged_index_is_rebuilt(tmp_path, damage):
    expected = Desk(tmp_path).ask("质保期多久", TENDER).citations
    (file,) = tmp_path.rglob("*.shard")
    file.unlink() if damage is None else file.write_bytes(damage)
    assert Desk(tmp_path).ask("质保期多久", TENDER).citations == expected


@pytest.mark.parametrize("shard_id", ["", "x-1-2", "{}-9-3", "{}-0-99999999", "{}-a-b"])
def test_an_unknown_shard(desk, shard_id):
    ref = desk.add(TENDER)
    with pytest.raises(NotFoundError):
        desk.questions.shards.shard(ref, shard_id.format(ref.parse_id[:8]))


@pytest.mark.model
def test_sections_have_unit_fingerprints_of_128_numbers(tmp_path):
    desk = Desk(tmp_path, embedder="static")
    sections = [s for s in desk.questions.shards.sections(desk.add(CONTRACT)) if s.section_type == "paragraph"]
    vectors = np.array([section.semantic_fingerprint for section in sections])
    assert vectors.shape == (len(sections), 128)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)


@pytest.mark.parametrize("share", [0, 0.2, 0.4, 0.6, 0.8, 0.999])
def test_an_index_with_zeroed_bytes_is_rebuilt(tmp_path, share):
    expected = Desk(tmp_path).ask("质保期多久", TENDER).citations
    (file,) = tmp_path.rglob("*.shard")
    whole = file.read_bytes()
    at = int(share * len(whole))
    file.unlink(), file.write_bytes((whole[:at] + bytes(4096) + whole[at + 4096 :])[: len(whole)])
    assert Desk(tmp_path).ask("质保期多久", TENDER).citations == expected
    assert file.read_bytes() == whole


def test_more_documents_than_open_files_are_allowed(desk):
    resource = pytest.importorskip("resource")
    ref, limits = desk.add(TENDER), resource.getrlimit(resource.RLIMIT_NOFILE)
    path = desk.blobs.local_path(parse_key(ref.tenant, ref.parse_id))
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        opened = [container.open_mapped(path, "parse") for _ in range(300)]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert opened[0].raw == opened[-1].raw


def test_files_beyond_the_limit_on_maps_are_read_to_the_same_answer(tmp_path, monkeypatch):
    mapped = Desk(tmp_path).ask("质保期多久", TENDER)
    monkeypatch.setattr("pincite.store.files.container._MOST_MAPS", 0)
    read = Desk(tmp_path).ask("质保期多久", TENDER)
    assert read.citations and (read.citations, read.passages) == (mapped.citations, mapped.passages)


def test_fingerprints_are_searched_alike_without_faiss(monkeypatch):
    rows = np.random.default_rng(3).normal(size=(20, 128)).astype(np.float32)
    expected = vectors.VectorIndex(rows).cosines(rows[4])
    monkeypatch.setattr(vectors, "USES_FAISS", False)
    monkeypatch.setitem(sys.modules, "faiss", None)
    assert np.allclose(vectors.VectorIndex(rows).cosines(rows[4]), expected, atol=1e-3)
