"""One document's fingerprints in a FAISS index.

A search is scoped by which documents' indexes it opens, since a GPU index ignores an `IDSelector` without an error.
"""

import sys
import threading
from contextlib import nullcontext
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_RESULTS_ON_GPU = 2048  # FAISS's own limit
# On macOS, FAISS and torch each bring an OpenMP, and crash in one process. There is no GPU for FAISS there either.
USES_FAISS = sys.platform != "darwin"
_GPU_LOCK = threading.Lock()  # its GPU resources serve one thread at a time


@cache
def _gpu_resources() -> Any:
    import faiss

    return faiss.StandardGpuResources() if faiss.get_num_gpus() else None


class VectorIndex:
    def __init__(self, fingerprints: NDArray[np.float32]) -> None:
        self._fingerprints, self._count = fingerprints, len(fingerprints)
        if not USES_FAISS:
            return
        import faiss

        self._index: Any = faiss.IndexFlatIP(fingerprints.shape[1])
        self._index.add(np.ascontiguousarray(fingerprints))
        self._on_gpu = self._count <= _MOST_RESULTS_ON_GPU and _gpu_resources() is not None
        if self._on_gpu:
            with _GPU_LOCK:
                self._index = faiss.index_cpu_to_gpu(_gpu_resources(), 0, self._index)

    def cosines(self, fingerprint: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of every passage, since fusion standardises them."""
        if not USES_FAISS:
            return (self._fingerprints @ fingerprint.ravel()).astype(np.float64)
        import faiss

        # One query is too little work to share out, and threads do not survive a fork. The setting is per thread.
        faiss.omp_set_num_threads(1)
        cosines = np.zeros(self._count)
        if self._count:
            with _GPU_LOCK if self._on_gpu else nullcontext():
                found, passages = self._index.search(fingerprint.reshape(1, -1), self._count)
            cosines[passages[0]] = found[0]
        return cosines
