// @ts-check
// The answer to "which contracts…": the documents that meet the condition, those in doubt, and the rest.

import { h, languageOf } from "./dom.js";
import { Evidence } from "./evidence.js";
import { nameOf } from "./names.js";
import { say, sayError } from "./words.js";

/** @import {Match} from "./work-types.js" */

const TONES = { yes: "good", unsure: "warn", no: "plain" };

/**
 * @param {Match[]} matches
 * @param {Function} onChoose As for `Evidence`.
 */
export function matchesList(matches, onChoose) {
  const item = (/** @type {Match} */ { document, document_id: id, value, reason, error, citations }) => {
    const name = nameOf(id, document);
    const remark = error ? sayError(error) : reason || (!citations.length && say("silent"));
    return h(
      "li",
      h(
        "div.verdict",
        h("h4", { lang: languageOf(name) }, name),
        value && h("strong", { lang: languageOf(value.text) }, value.text),
        remark && h("span.muted", { lang: languageOf(remark) }, remark),
      ),
      new Evidence(citations, { numbered: false, onChoose }).element,
    );
  };
  const groups = Object.entries(TONES).map(([kind, tone]) => {
    const own = matches.filter((each) => each.match === kind);
    const summary = h(
      "summary",
      h(`span.badge.${tone}`, say(`match_${kind}`)),
      " ",
      say("documentCount", { count: own.length }),
    );
    const group = h("details", { open: kind !== "no" || own.length === matches.length, "data-match": kind }, summary);
    // Most of a large collection is "no", and is drawn only if someone looks.
    const draw = () => group.append(h("ul", own.map(item)));
    if (group.open) draw();
    else group.addEventListener("toggle", draw, { once: true });
    return own.length > 0 && group;
  });
  return h("div.matches", groups);
}
