"""Settings of indexing and ranking."""

from pathlib import Path
from typing import Literal

from pincite.model.settings.base import group, setting


@group
class RetrievalSettings:
    model_dir: Path | None = setting(None, "Folder for models. Default: `pincite` in the user cache folder.")
    embedder: Literal["static", "neural", "none"] = setting(
        "static", "What makes fingerprints: `static`, `neural` (needs that extra) or `none` (keywords alone)."
    )
    embedder_folder: Path | None = setting(None, "A folder that holds the fingerprint model, instead of a download.")
    reader: Literal["auto", "onnx", "torch", "none"] = setting(
        "auto",
        "What runs the reader's model: `onnx`, `torch` (needs `neural`; uses a GPU), or `none` (faster, and less often "
        "right). `auto` is `onnx`, or `none` where the embedder is.",
    )
    reader_folder: Path | None = setting(None, "A folder that holds the reader's public model, instead of a download.")
    judge_folder: Path | None = setting(None, "A folder that holds the judge's public model, instead of a download.")
    reranker: str | None = setting(None, "A cross-encoder's name or folder, to rerank passages. Needs `neural`.")
    rerank_passages: int = setting(40, "How many of the best passages the cross-encoder reads.")
    memory_cap_mb: int = setting(512, "Memory for open documents and their shards, in each process.")
