"""Archives and Outlook messages built by hand."""

import struct
import zipfile
from pathlib import Path

_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF


def write_zip(path: Path, members: dict[str, str | bytes]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def write_msg(path: Path, subject: str, body: str, name: str, attachment: bytes) -> Path:
    def storage(header: int, values: dict[int, str | bytes], numbers: bytes = b"") -> dict:
        data = {tag: each.encode("utf-16-le") if isinstance(each, str) else each for tag, each in values.items()}
        table = b"".join(struct.pack("<IIQ", tag, 6, len(each)) for tag, each in data.items())
        streams = {f"__substg1.0_{tag:08X}": each for tag, each in data.items()}
        return streams | {"__properties_version1.0": bytes(header) + table + numbers}

    by_value = struct.pack("<IIQ", 0x37050003, 6, 1)
    root = storage(32, {0x0037001F: subject, 0x1000001F: body})
    root["__attach_version1.0_#00000000"] = storage(8, {0x3707001F: name, 0x37010102: attachment}, by_value)
    path.write_bytes(_compound_file(root))
    return path


def _compound_file(root: dict) -> bytes:
    """One sector of each table, so only for a few small streams."""
    entries: list[list] = [["Root Entry", 5, _NONE, 1, 0, 0]]  # name, kind, sibling, child, start, size
    small, chain = bytearray(), list[int]()

    def add(members: dict) -> None:
        for at, (name, content) in enumerate(members.items(), 1):
            entries.append(entry := [name, 1, _NONE, len(entries) + 1, 0, 0])
            if isinstance(content, dict):
                add(content)
            else:
                count = -(-len(content) // 64)
                entry[1:] = 2, _NONE, _NONE, len(chain), len(content)
                chain.extend([*range(len(chain) + 1, len(chain) + count), _END])
                small.extend(content.ljust(64 * count, b"\0"))
            entry[2] = len(entries) if at < len(members) else _NONE

    def table(numbers: list[int]) -> bytes:
        return struct.pack(f"<{len(numbers)}I", *numbers).ljust(512, b"\xff")

    add(root)
    entries[0][4:] = 5, len(small)
    listing = b"".join(
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _NONE, *rest)
        for name, kind, *rest in entries
    )
    sectors = table([0xFFFFFFFD, _END, 3, 4, _END, *range(6, 12), _END])
    head = struct.pack(
        "<8s16x5H10x8I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 1, 2, 0, 4096, 1, 1, _END, 0
    )
    return head + table([0])[:436] + sectors + table(chain) + listing.ljust(1536, b"\0") + small.ljust(3584, b"\0")
