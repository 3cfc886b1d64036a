from email.message import EmailMessage

import pytest

from pincite import Library
from pincite.model.errors import InputError
from pincite.pipeline.arguments import expand
from tests.docparser.sent.files import write_msg, write_zip


def contents(path):
    return {name: file.read_bytes() for file, name in expand(path)[0]}


def test_an_archive_stands_for_its_documents_as_a_folder_does(tmp_path):
    inner = write_zip(tmp_path / "inner", {"c.txt": "c"}).read_bytes()
    members = {
        "word/a10.txt": "ten",
        "word/a2.txt": "two",
        "../../b.txt": "b",
        "z.zip": inner,
        "__MACOSX/._a.txt": "",
        "plan.dwg": "",
    }
    named, (note,) = expand(write_zip(tmp_path / "pack.zip", members))
    assert [name for _, name in named] == ["b.txt", "a2.txt", "a10.txt", "c.txt"]
    assert named[0][0].parent.name == "pack.zip" and "plan.dwg" in note.message


def test_names_from_chinese_windows(tmp_path):
    name = "招标文件正文.txt"
    path = write_zip(tmp_path / "pack.zip", {"x" * 12 + ".txt": "text"})
    path.write_bytes(path.read_bytes().replace(b"x" * 12 + b".txt", name.encode("gbk")))
    assert contents(path) == {name: b"text"}


def test_an_archive_past_a_limit_or_damaged_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("PINCITE_MAX_UNPACKED_MB", "1")
    with pytest.raises(InputError, match=r"big\.zip is too large"):
        expand(write_zip(tmp_path / "big.zip", {"a.txt": "a" * 2_000_000}))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "big.zip").read_bytes()[:90])
    with pytest.raises(InputError, match=r"cut\.zip is a damaged"):
        expand(tmp_path / "cut.zip")
    (tmp_path / "a.txt").write_text("a")
    named, (note,) = expand(tmp_path)
    assert [name for _, name in named] == ["a.txt"] and "big.zip, cut.zip" in note.message


def test_an_outlook_message_is_followed_by_its_attachment(tmp_path):
    found = contents(write_msg(tmp_path / "order.msg", "Order", "See the terms.", "terms.txt", b"Pay in 30 days."))
    assert (list(found), found["terms.txt"]) == (["order.msg", "terms.txt"], b"Pay in 30 days.")


def test_attachments_answer_and_are_deleted_with_their_email(tmp_path):
    first, mail = EmailMessage(), EmailMessage()
    first["From"] = mail["From"] = "buyer@example.com"
    first["Subject"] = "Bond"
    first.set_content("See the terms.")
    first.add_attachment("The bid bond is USD 8,000.", filename="terms.txt")
    mail.set_content("Forwarded for you.")
    mail.add_attachment(first)
    (path := tmp_path / "mail.eml").write_bytes(mail.as_bytes())
    with Library(tmp_path / "home", embedder="none") as library:
        assert library.ask("How much is the bid bond?", path).citations[0].cited_text == "The bid bond is USD 8,000."
        assert sorted(each.name for each in library.documents()) == ["Bond.eml", "mail.eml", "terms.txt"]
        library.delete(path)
        assert library.documents() == []
