"""Converts with LibreOffice: older formats to DOCX, and DOCX to PDF."""

import mmap
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pincite.docparser.formats import WORD_XML
from pincite.docparser.layout import Flow
from pincite.docparser.process.lifeline import kill_with_children
from pincite.docparser.readers.package import Package, damaged, encrypted
from pincite.docparser.readers.word.docx import read_docx
from pincite.model.errors import InputError, PinciteError, SetupError
from pincite.model.settings import Settings

_USUAL_PLACES = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# A document may link to pictures and sections on a server or on this disk, and may hold macros: none is followed.
_PROFILE = {
    "Common/Security/Scripting": {
        "BlockUntrustedRefererLinks": "true",
        "DisableMacrosExecution": "true",
        "DisableActiveContent": "true",
        "MacroSecurityLevel": "3",
    },
    "Writer/Content/Update": {"Link": "2", "Field": "false", "Chart": "false"},
}
# LibreOffice forks. This ends its whole process group when our pipe closes, even if we are killed outright.
_WATCHDOG = 'exec 3<&0; (read -r _ <&3; kill -KILL 0) & exec "$@" </dev/null 3<&-'


def _program() -> str | None:
    return next(filter(None, map(shutil.which, _USUAL_PLACES)), None)


def libreoffice_available() -> bool:
    return _program() is not None


def read_legacy(path: Path, settings: Settings) -> Flow:
    """A .doc, .wps, .rtf or .odt file."""
    with tempfile.TemporaryDirectory(prefix="pincite-word-") as folder:
        return read_docx(legacy_to_docx(path, Path(folder), settings), settings)


def read_legacy_workbook(path: Path, settings: Settings) -> Flow:
    """An .xls file."""
    from pincite.docparser.readers.sheets.xlsx import read_xlsx

    with tempfile.TemporaryDirectory(prefix="pincite-word-") as folder:
        source = Path(shutil.copyfile(path, Path(folder) / "legacy.xls"))
        try:
            return read_xlsx(convert(source, "xlsx:Calc MS Excel 2007 XML", settings), settings)
        except PinciteError as error:
            if error.code not in ("corrupt_file", "missing_libreoffice"):
                raise
            message = "The file is an Excel 97 workbook that could not be converted."
            remedy = "Save it as XLSX without a password, or install LibreOffice Calc (on Debian: libreoffice-calc)."
            raise type(error)(error.code, message, remedy) from error


def legacy_to_docx(path: Path, folder: Path, settings: Settings) -> Path:
    source = folder / f"legacy.{_checked_extension(path, settings)}"
    shutil.copyfile(path, source)
    return convert(source, "docx:MS Word 2007 XML", settings)


def _checked_extension(path: Path, settings: Settings) -> str:
    if not path.stat().st_size:
        raise damaged("it is empty")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:2] == b"PK":
            with Package(path, settings) as package:
                if b"encryption-data" in package.read("META-INF/manifest.xml"):
                    raise encrypted()
                for part in (name for name in package.archive.namelist() if name.endswith(".xml")):
                    if "/" not in part:
                        package.refuse_entities(part)
            return "odt"
        if WORD_XML.match(data[:1024]):
            if data.find(b"<!DOCTYPE") >= 0:
                raise damaged("it declares a document type, which Word never does")
            return "xml"
        if b"{\\rtf" in data[:64]:
            return "rtf"
        # The main stream of a .doc begins a sector with EC A5, and bit 8 of its flags means encrypted.
        start = next((at for at in range(512, len(data) - 12, 512) if data[at : at + 2] == b"\xec\xa5"), None)
        if (start and data[start + 11] & 1) or data.find("EncryptedPackage".encode("utf-16-le")) >= 0:
            raise encrypted()
        if data[:4] != b"\xd0\xcf\x11\xe0":
            raise damaged("it is no Word, RTF or OpenDocument file")
        return "doc"


def convert(source: Path, target: str, settings: Settings) -> Path:
    """Writes beside `source`, which must be in a temporary folder. `target` is `extension:filter`."""
    program = _program()
    if program is None:
        raise SetupError(
            "missing_libreoffice",
            "The file needs LibreOffice, which is not installed.",
            "Install it (on Debian: apt install libreoffice-writer), or save the file as DOCX or PDF.",
        )
    folder = source.parent.absolute()
    # Runs that share a profile hand their work to the first one, and fail with it.
    profile = _new_profile(folder / "profile")
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--nolockcheck"]
    _run([*command, "--convert-to", target, "--outdir", str(folder), str(source.absolute())], folder, settings)
    result = source.with_suffix("." + target.partition(":")[0])
    if not result.exists():
        message = "The file could not be opened by LibreOffice: it is damaged, or is no text document."
        raise InputError("corrupt_file", message, "Open it and save it as DOCX or PDF.")
    return result


def _new_profile(profile: Path) -> Path:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{group}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for group, values in _PROFILE.items()
        for name, value in values.items()
    )
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return profile


def _run(command: list[str], folder: Path, settings: Settings) -> None:
    quiet, environment = subprocess.DEVNULL, os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
    if os.name == "posix":
        command = ["/bin/sh", "-c", _WATCHDOG, "sh", *command]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, env=environment, start_new_session=True
    ) as process:
        try:
            process.wait(settings.libreoffice_timeout)
        except subprocess.TimeoutExpired:
            message = f"The file took LibreOffice more than {settings.libreoffice_timeout:g} seconds to convert."
            remedy = "Save it as PDF, or raise PINCITE_LIBREOFFICE_TIMEOUT."
            raise InputError("parse_timeout", message, remedy) from None
        finally:
            kill_with_children(process)
