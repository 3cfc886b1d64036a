"""What the shared index knows of a document: its terms, in four fields, as hashes.

That is enough to pick documents. Their passages are ranked by each one's own `.shard` file, which has the fingerprints.
"""

import hashlib
import re
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from pincite.language.folding import fold
from pincite.language.terms import is_character, terms
from pincite.model.document import Profile
from pincite.shards import shard_file
from pincite.shards.document import OpenDocument
from pincite.shards.keywords import term_keys

# name: file name, title, parties and year; opening: the first page or so; often: in many passages; anywhere: the rest
Field = Literal["name", "opening", "often", "anywhere"]
FIELDS: tuple[Field, ...] = get_args(Field)
Keys = NDArray[np.uint64]

VERSION = f"2-{shard_file.VERSION}"  # raise its first part with any change here; the index is then built again
_OPENING_CHARACTERS = 1500
_OFTEN_PASSAGES, _OFTEN_SHARE = 3, 0.02
_HASH_BITS = 40
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def name_of(file_name: str, profile: Profile) -> str:
    """All that a question may call a document by."""
    stem = re.sub(r"\.[A-Za-z]{2,4}$", "", file_name)
    return ",".join([stem, _WORD_BREAK.sub(" ", stem), profile.title or "", *profile.parties, (profile.date or "")[:4]])


def fields_of(document: OpenDocument) -> dict[Field, Keys]:
    parse, index = document.parse, document.index
    name, opening = _keys(name_of(document.ref.name, parse.profile)), _keys(parse.text[:_OPENING_CHARACTERS])
    keys, passages = index.keywords.terms()
    often = keys[passages >= max(_OFTEN_PASSAGES, _OFTEN_SHARE * index.passage_count)]
    return {"name": name, "opening": opening, "often": often, "anywhere": np.union1d(keys, name)}


def hashed(tenant: str, field: Field, keys: Keys) -> list[int]:
    """No two tenants or fields share a term, so neither reads nor is ranked by what the other holds."""
    salt = int.from_bytes(hashlib.sha256(f"{VERSION} {tenant} {field}".encode()).digest()[:8])
    mixed = (keys ^ np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: the top bits are good
    return list((mixed >> np.uint64(64 - _HASH_BITS)).tolist())


def _keys(text: str) -> Keys:
    return term_keys({term for term in terms(fold(text)) if not is_character(term)})
