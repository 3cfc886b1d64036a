# One image for the API, the workers and migrations. `--target gpu` swaps in PaddleOCR and faiss-gpu.
FROM python:3.12-slim-bookworm AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PINCITE_HOME=/data PINCITE_MODEL_DIR=/models
# OpenCV needs libgl1 and libglib; LibreOffice needs the fonts to draw Chinese pages.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-liberation fonts-noto-cjk libgl1 libglib2.0-0 libgomp1 \
       libreoffice-calc libreoffice-writer \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 pincite \
    && install -d -o pincite -g pincite /data /models
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
EXPOSE 8000
ENTRYPOINT ["pincite"]
CMD ["serve", "--host", "0.0.0.0"]

FROM base AS gpu
# The CPU and GPU builds of FAISS, and of ONNX Runtime, overwrite each other's files, so the CPU ones go first.
RUN pip install "/source[server,paddle]" \
    && pip uninstall -y faiss-cpu onnxruntime \
    && pip install faiss-gpu "onnxruntime-gpu[cuda,cudnn]"
USER pincite

FROM base AS cpu
RUN pip install "/source[server,ocr]"
USER pincite
