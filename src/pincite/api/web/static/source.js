// One parse of a document as the viewer needs it: its text, its pages, and where a span stands on them.

import { documentPath, get, pause, query, request } from "./api.js";
import { nameOf } from "./names.js";

/** Text addressed as the API does, by code point. JavaScript counts characters such as 𠮷 twice. */
export class Text {
  constructor(string, start = 0) {
    Object.assign(this, { string, start });
    this.wide = [...string.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match, before) => match.index - before);
    this.end = start + string.length - this.wide.length;
  }

  slice(start, end) {
    return this.string.slice(this.#unit(start), this.#unit(end));
  }

  /** The offset of an index into `string`. */
  offsetOf(unit) {
    return this.start + unit - firstIndex(this.wide.length, (index) => this.wide[index] + index >= unit);
  }

  #unit(offset) {
    const point = offset - this.start;
    return point + firstIndex(this.wide.length, (index) => this.wide[index] >= point);
  }
}

/** The first index below `length` that passes a test which is false up to some point and true from there on. */
export function firstIndex(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const SPANS_A_REQUEST = 200;

export class Source {
  #boxes = new Map();
  #printed = null;

  static async open(id, parseId, signal) {
    for (;;) {
      try {
        const path = documentPath(id) + query({ parse_id: parseId, fingerprints: false });
        return new Source(await get(path, signal), signal);
      } catch (error) {
        if (error.code !== "document_not_ready") throw error;
        await pause(1000, signal);
      }
    }
  }

  constructor({ document_id: id, parse_id: parseId, name, text, sections, warnings }, signal) {
    Object.assign(this, { id, parseId, name: nameOf(id, name), sections, warnings, text: new Text(text), signal });
  }

  /** {pages, error}. A Word file has none where the server cannot print it. */
  printed() {
    return (this.#printed ??= get(this.#path("pages"), this.signal).catch((error) => ({ pages: [], error })));
  }

  async boxes({ start, end, boxes }) {
    if (boxes?.length) return boxes;
    const span = `${start}-${end}`;
    if (!this.#boxes.has(span)) this.#boxes.set(span, await this.boxesOfAll([{ start, end }]));
    return this.#boxes.get(span);
  }

  async boxesOfAll(spans) {
    const boxes = [];
    for (let at = 0; at < spans.length; at += SPANS_A_REQUEST) {
      const [span, ...also] = spans.slice(at, at + SPANS_A_REQUEST).map(({ start, end }) => `${start}-${end}`);
      boxes.push(...(await get(this.#path("boxes", { span, also }), this.signal)).boxes);
    }
    return boxes;
  }

  async picture(page, dpi) {
    return (await request(this.#path(`pages/${page}.png`, { dpi }), { signal: this.signal })).blob();
  }

  #path(part, values) {
    return `${documentPath(this.id)}/${part}${query({ ...values, parse_id: this.parseId })}`;
  }
}
