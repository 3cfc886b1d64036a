"""pincite's default OCR against rapidocr's defaults: time and character error rate, on the same images in one run.

    python benchmarks/ocr_speed.py TRUTH_FOLDER IMAGE...

TRUTH_FOLDER holds `<image stem>.json` with OmniDocBench's `blocks` (`poly`, and `text` or `html`). An image without
one is only timed. Lines are given to the block that holds their centre, so reading order is not scored. Only letters
and digits are compared. Both engines are loaded and warmed first, and may use every core.
"""

import argparse
import json
import os
import re
import time
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from pincite.docparser.ocr.engines import load_engine
from pincite.docparser.readers.images import page_image
from pincite.model.settings import Settings


def pincite_reader(threads):
    engine = load_engine(Settings(ocr_engine="onnx"), threads)
    return lambda path: [(line.text, line.boxes.reshape(-1, 2)) for line in engine.read(page_image([path], 1)).lines]


def rapidocr_reader():
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})

    def read(path):
        result = engine(str(path))
        return list(zip(result.txts, result.boxes, strict=True)) if result.txts else []

    return read


def comparable(text):
    text = re.sub(r"<[^<>]*t[dhrab][^<>]*>|\\[a-zA-Z]+", "", text)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def in_rows(lines):
    rows = []
    for line in sorted(lines, key=lambda line: line[1][:, 1].mean()):
        if rows and line[1][:, 1].mean() < rows[-1][0][1][:, 1].max():
            rows[-1].append(line)
        else:
            rows.append([line])
    return "".join(text for row in rows for text, _ in sorted(row, key=lambda line: line[1][:, 0].min()))


def errors_and_characters(lines, blocks):
    errors = characters = 0
    for block in blocks:
        if truth := comparable(block.get("text") or block.get("html") or ""):
            corners = np.reshape(block["poly"], (-1, 2))
            low, high = corners.min(axis=0), corners.max(axis=0)
            inside = [line for line in lines if np.all((low <= line[1].mean(axis=0)) & (line[1].mean(axis=0) <= high))]
            errors += Levenshtein.distance(comparable(in_rows(inside)), truth)
            characters += len(truth)
    return errors, characters


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("truth", type=Path)
    parser.add_argument("images", type=Path, nargs="+")
    arguments = parser.parse_args()
    readers = {"pincite": pincite_reader(min(4, os.cpu_count())), "rapidocr": rapidocr_reader()}
    totals = {name: Counter() for name in readers}
    for read in readers.values():
        read(arguments.images[0])
    print(f"{'image':32}{'engine':10}{'wall s':>8}{'CPU s':>8}{'errors':>8}{'CER':>8}")
    for image in arguments.images:
        truth = arguments.truth / f"{image.stem}.json"
        blocks = json.loads(truth.read_text(encoding="utf-8"))["blocks"] if truth.exists() else []
        for name, read in readers.items():
            wall, cpu = time.perf_counter(), time.process_time()
            lines = read(image)
            result = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
            result["errors"], result["characters"] = errors_and_characters(lines, blocks)
            totals[name].update(result)
            report(image.name, name, result)
    for name, total in totals.items():
        report("all", name, total)
    ours, theirs = totals.values()
    print(f"{theirs['wall'] / ours['wall']:.2f} times as fast; {theirs['cpu'] / ours['cpu']:.2f} times in CPU time")


def report(image, engine, result):
    rate = f"{result['errors'] / result['characters']:.2%}" if result["characters"] else "-"
    print(f"{image:32}{engine:10}{result['wall']:8.2f}{result['cpu']:8.2f}{result['errors']:8}{rate:>8}")


if __name__ == "__main__":
    main()
