"""The highlighted PDF, through the library, the command and the API."""

import json
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite import Library
from pincite.cli.main import main
from pincite.docparser.display.typesetting import typeset
from tests.service import samples
from tests.service.cluster import refused
from tests.service.samples import CONTRACT, PAYMENT, TENDER, WARRANTY
from tests.web import made


def marks(pdf):
    """The page, subject and covered words of each highlight."""
    pages = list(pymupdf.open(stream=pdf if isinstance(pdf, bytes) else Path(pdf).read_bytes()))
    return [
        (page.number + 1, mark.info["subject"], " ".join(page.get_textbox(rect).strip() for rect in rects(mark)))
        for page in pages
        for mark in page.annots([pymupdf.PDF_ANNOT_HIGHLIGHT])
    ]


def rects(mark):
    return [pymupdf.Quad(mark.vertices[at : at + 4]).rect for at in range(0, len(mark.vertices), 4)]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("highlights")) as library:
        yield library


@pytest.mark.parametrize(
    ("name", "content", "pages"),
    [
        ("plain.pdf", made.pdf, [1]),
        ("sideways.pdf", lambda: made.pdf(rotation=90, cropped=True), [1]),
        ("upright.pdf", lambda: made.pdf(rotation=270, angle=270, cropped=True), [1]),
        ("restricted.pdf", lambda: made.pdf(restricted=True), [1]),
        ("break.pdf", lambda: made.long_pdf(5, 2), [2, 3]),
        pytest.param("scan.pdf", made.scan, [1], marks=pytest.mark.ocr),
        pytest.param("photo.jpg", made.photo, [1], marks=pytest.mark.ocr),
        pytest.param("word.docx", made.word, [2], marks=pytest.mark.libreoffice),
    ],
)
def test_annotations_stand_on_the_cited_words_and_carry_the_question(library, tmp_path, name, content, pages):
    (tmp_path / name).write_bytes(content())
    answer = library.ask(WARRANTY, tmp_path / name)
    library.write_highlights(answer, tmp_path / "out.pdf")
    assert [page for page, _, _ in marks(tmp_path / "out.pdf")] == pages
    pdf = pymupdf.open(tmp_path / "out.pdf")
    assert not pdf.is_repaired
    for page in (pdf[number - 1] for number in pages):
        (mark,) = page.annots()
        assert WARRANTY in mark.info["content"] and answer.answer in mark.info["content"]
        boxes = [tuple(rect * page.rotation_matrix * 2) for rect in rects(mark)]
        made.assert_on_the_red_words(page.get_pixmap(dpi=144).tobytes("png"), boxes, slack=14)


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["word ", "中文，", "x" * 70, "\n", "\t", "é", "5% "]), min_size=1, max_size=150),
    st.data(),
)
def test_typeset_text_has_a_span_under_its_boxes(parts, data):
    text = "".join(parts)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    pdf, (boxes,) = typeset(text, [(start, end)])
    inset = pymupdf.Rect(1, 4, -1, -4)
    covered = "".join(pdf[box.page - 1].get_textbox(pymupdf.Rect(box.bbox) + inset) for box in boxes)
    assert "".join(covered.replace("|", "").split()) == "".join(text[start:end].split())


def test_a_highlighted_copy_reads_as_its_original(library, tmp_path):
    (original := tmp_path / "original.pdf").write_bytes(made.pdf())
    library.write_highlights(library.ask(WARRANTY, original), tmp_path / "copy.pdf")
    assert library.parse(tmp_path / "copy.pdf").text == library.parse(original).text


def test_the_command_writes_one_file_for_many_questions_and_spares_the_users_own(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("supply.pdf").write_bytes(samples.pdf())
    Path("招标.txt").write_text(TENDER, "utf-8")
    asked = [(WARRANTY, "supply.pdf"), ("履约保证金是多少？", "招标.txt"), (PAYMENT, "missing.pdf")]
    Path("q.jsonl").write_text("\n".join(json.dumps({"question": text, "docs": [file]}) for text, file in asked))
    assert main(["ask", "--questions", "q.jsonl", "--highlight", "out.pdf"]) == 1
    assert marks("out.pdf") == [
        (1, WARRANTY, samples.CLAUSES[3]),
        (3, asked[1][0], "2.1 履约保证金为合同价的百分之五。"),
    ]
    assert pymupdf.open("out.pdf").get_toc() == [[1, "supply.pdf", 1], [1, "招标.txt", 3]]

    assert main(["ask", PAYMENT, "supply.pdf", "--highlight", "out.pdf"]) == 0
    assert marks("out.pdf") == [(1, PAYMENT, samples.CLAUSES[1])]
    assert main(["ask", "What does Schedule 9 say?", "supply.pdf", "--highlight", "none.pdf"]) == 0
    assert "Nothing is cited" in capsys.readouterr().err and not Path("none.pdf").exists()

    for out, source in (("supply.pdf", "招标.txt"), ("out.pdf", "out.pdf"), ("notes.docx", "supply.pdf")):
        with pytest.raises(SystemExit, match="2"):
            main(["ask", PAYMENT, source, "--highlight", out])
    assert Path("supply.pdf").read_bytes() == samples.pdf()


def test_the_route_joins_jobs_and_serves_only_their_tenant(server, api):
    first, second = api.add("a.pdf", samples.pdf()), api.add("b.txt", CONTRACT)
    jobs = [api.ask(WARRANTY, first), api.ask(PAYMENT, second), api.ask("What does Schedule 9 say?", first)]
    ids = [api.job(job, 60)["id"] for job in jobs]

    def fetch(client, job_ids, **more):
        return client.get("/v1/highlights.pdf", params={"job_id": job_ids, **more})

    assert [subject for _, subject, _ in marks(fetch(api, ids).content)] == [WARRANTY, PAYMENT]
    assert marks(fetch(api, ids, document_id=second).content) == [(1, PAYMENT, samples.CLAUSES[1])]
    assert refused(fetch(api, ids[2])) == (422, "nothing_cited")

    other = server.tenant()
    own = other.job(other.ask(WARRANTY, other.add("a.pdf", samples.pdf())), 60)["id"]
    assert refused(fetch(other, [own, ids[0]])) == (404, "job_not_found")
    assert refused(fetch(other, own, document_id=first)) == (422, "nothing_cited")
    assert refused(fetch(server.client(), ids)) == (401, "unauthorized")
    api.delete(f"/v1/documents/{first}")
    assert refused(fetch(api, ids[0])) == (422, "nothing_cited")
