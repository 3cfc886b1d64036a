import io
import random
import subprocess
import sys
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from pincite.docparser.display.pictures import render_page
from pincite.docparser.parser import DocParser, OcrNeededError
from pincite.docparser.source import can_improve, recipe_of, source_of
from pincite.model.errors import InputError, NotFoundError, SetupError
from pincite.model.progress import Progress
from pincite.model.settings import Settings
from pincite.store.files.parse_file import encode_parse
from tests.docparser.documents import PROSE, Pdf, parse_file, wrapped


def two_pages() -> Pdf:
    pdf = Pdf()
    pdf.lines(200, wrapped(PROSE))
    pdf.new_page()
    pdf.write(72, 200, "The price is USD 500.")
    return pdf


def zipped(path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "text")


BAD_FILES: dict[str, tuple[str, Callable[[Path], object]]] = {
    "missing": ("file_not_found", lambda path: None),
    "folder": ("not_a_file", Path.mkdir),
    "empty": ("empty_file", Path.touch),
    "blank": ("no_text", lambda path: path.write_text(" \n\n")),
    "blank pages": ("no_text", lambda path: Pdf().save(path.parent)),
    "corrupt": ("corrupt_file", lambda path: path.write_bytes(b"%PDF-1.7\n" + bytes(range(256)))),
    "cut-off Word file": ("corrupt_file", lambda path: path.write_bytes(b"PK\x03\x04" + bytes(99))),
    "noise": ("unsupported_format", lambda path: path.write_bytes(random.Random(1).randbytes(5000))),
    "archive": ("unsupported_format", zipped),
    "locked": (
        "password_protected",
        lambda path: two_pages().save(path.parent, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret"),
    ),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_gives_one_line_with_its_name_and_a_remedy(tmp_path: Path, kind: str) -> None:
    code, make = BAD_FILES[kind]
    make(tmp_path / "stored")
    with pytest.raises(InputError) as caught:
        DocParser(Settings()).parse(source_of([tmp_path / "stored"], "tender.pdf"))
    assert caught.value.code == code
    assert caught.value.message.startswith("tender.pdf ") and caught.value.remedy and "\n" not in str(caught.value)


@pytest.mark.parametrize("limit", [{"max_pages": 1}, {"max_characters": 50}, {"max_file_mb": 0}])
def test_limits_name_their_setting(tmp_path: Path, limit: dict[str, int]) -> None:
    with pytest.raises(InputError, match=f"PINCITE_{next(iter(limit)).upper()}"):
        DocParser(Settings(**limit)).parse(source_of([two_pages().save(tmp_path)]))


def test_a_pdf_that_only_restricts_copying_is_read_with_progress(tmp_path: Path) -> None:
    path = two_pages().save(tmp_path, encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="secret", permissions=0)
    parser, source, seen = DocParser(Settings()), source_of([path]), list[Progress]()
    parse = parser.parse(source, on_progress=seen.append)
    assert (parse.format, parse.parse_id) == ("pdf", recipe_of(source.sha256, Settings()))
    assert parse.text.endswith("USD 500.") and seen[-1] == Progress("parse", 2, 2)
    assert not can_improve(parse.warnings, Settings())


def test_a_cut_off_pdf_is_read_with_a_warning(tmp_path: Path) -> None:
    path = two_pages().save(tmp_path)
    data = path.read_bytes()
    path.write_bytes(data[: data.rindex(b"\nxref")])
    assert [note.code for note in parse_file(path).warnings] == ["file_repaired"]


def test_the_parse_id_follows_only_the_settings_that_matter() -> None:
    settings = Settings()
    same, other = replace(settings, parse_timeout=5), replace(settings, redo_ocr=True)
    assert recipe_of("a", same) == recipe_of("a", settings) != recipe_of("a", other)


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_the_caller_never_loads_pymupdf_and_may_have_a_memory_limit(tmp_path: Path) -> None:
    script = (
        "import pathlib, resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))\n"
        "from pincite.docparser.parser import DocParser, Settings\n"
        "from pincite.docparser.source import source_of\n"
        "parse = DocParser(Settings()).parse(source_of([pathlib.Path(sys.argv[1])]))\n"
        "print(len(parse.pages), 'pymupdf' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, two_pages().save(tmp_path)], text=True)
    assert output.split() == ["2", "False"]


def test_a_scan_without_an_engine_names_the_extra(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.picture((0, 0, 595, 842))
    with pytest.raises(SetupError, match="'ocr' extra"):
        pdf.parse(tmp_path)


@pytest.mark.ocr
def test_a_pasted_picture_is_read_in_its_place(tmp_path: Path) -> None:
    pasted, pdf = Pdf(), Pdf()
    pasted.table(20, (20, 200, 420), [["Item", "Price"], ["Pump", "USD 900"]])
    pdf.write(72, 150, "The rates are below.")
    pdf.page.insert_image((72, 200, 512, 320), pixmap=pasted.page.get_pixmap(dpi=150, clip=(0, 0, 440, 120)))
    pdf.write(72, 400, "They include tax.")
    parser, source = DocParser(Settings()), source_of([pdf.save(tmp_path)])
    assert can_improve(parse_file(source.paths[0]).warnings, Settings())
    with pytest.raises(OcrNeededError):
        parser.parse(source, allow_ocr=False)
    parse = parser.parse(source)
    assert parse.text == "The rates are below.\nItem\tPrice\nPump\tUSD 900\nThey include tax."
    assert parse.pages[0].source == "mixed"
    assert [parse.text[start:end] for start, end in parse.ocr_spans] == ["Item\tPrice\nPump\tUSD 900"]


def test_a_page_picture_marks_the_boxes(tmp_path: Path) -> None:
    parse = two_pages().parse(tmp_path)
    start = parse.text.index("USD 500")
    (box,) = parse.geometry.boxes(start, start + 7)
    picture = Image.open(io.BytesIO(render_page([tmp_path / "stored"], 2, [box], dpi=72)))
    assert picture.size == (595, 842)
    assert (
        picture.getpixel((box.bbox[0] + 2, box.bbox[3] - 1))
        != picture.getpixel((80, box.bbox[3] + 5))
        == (255, 255, 255)
    )
    with pytest.raises(NotFoundError):
        render_page([tmp_path / "stored"], 3)


def test_a_long_pdf_reads_the_same_on_several_cores(tmp_path: Path) -> None:
    pdf = two_pages()
    for number in range(1, 70):
        pdf.new_page()
        pdf.lines(200, [f"{number}. Lot {number}", *wrapped(PROSE)])
    source = source_of([pdf.save(tmp_path)])
    alone, shared = (encode_parse(DocParser(Settings(), cores).parse(source)) for cores in (1, 3))
    assert alone == shared


@pytest.mark.parametrize("page", [2, 3])
def test_a_repair_is_reported_whichever_process_meets_the_damage(tmp_path: Path, page: int) -> None:
    with pymupdf.open() as pdf:
        for number in range(44):
            pdf.new_page().insert_text((72, 200), f"{number + 1}. The supplier delivers within {number} days.")
        opening, data = b"\n%d 0 obj" % pdf[page].get_contents()[0], pdf.tobytes()
    (path := tmp_path / "damaged.pdf").write_bytes(data.replace(opening, b"\n" + b"x" * (len(opening) - 1)))
    assert "file_repaired" in [note.code for note in DocParser(Settings(), 2).parse(source_of([path])).warnings]
