// @ts-check
// Every sign-off, including those whose results have expired, and their export as a question set.

import { withoutMarks } from "./answers.js";
import { query } from "./api.js";
import { fill, h, languageOf } from "./dom.js";
import { documentFilter, historyFrame } from "./history.js";
import { jobLink, remember, setTitle } from "./links.js";
import { nameOf } from "./names.js";
import { PagedList } from "./paging.js";
import { downloadButton } from "./parts.js";
import { signature, signedMark } from "./sign-off.js";
import { say } from "./words.js";

/** @import {SignedEntry, ViewOptions} from "./work-types.js" */

/** By the kind of entry: the type of its job, and what that view's address calls it. */
const HOMES = {
  cell: ["grid", "cell"],
  finding: ["check", "finding"],
  item: ["brief", "entry"],
  result: ["review", "entry"],
};

/**
 * @param {HTMLElement} main
 * @param {ViewOptions} options
 */
export async function signedView(main, { state, signal }) {
  setTitle(say("tab_signed"));
  const document = await documentFilter(state, signal);
  const filters = () => ({ document_id: document.value || null });
  const pages = new PagedList("sign-offs", "sign_offs", item, signal);
  const show = () => {
    remember(`#/signed${query(filters())}`);
    return pages.show(filters(), say("noSignOffs"));
  };
  document.onchange = show;
  const exporter = downloadButton(say("questionSet"), () => [`sign-offs.zip${query(filters())}`, "question-set.zip"]);
  await show();
  fill(
    main,
    historyFrame("signed", [document, h("span.muted.count", say("questionSetHelp")), exporter], pages.element),
  );
}

/** @param {SignedEntry} signed */
function item({ kind, documents, job_id: jobId, entry, sign_off: signOff }) {
  const [type, parameter] = HOMES[kind];
  const { question, value, answer } = signOff.signed;
  const sayValue = (/** @type {string} */ text) => (kind === "result" ? say(text) : text);
  const said = value ? sayValue(value.text) : answer !== question && withoutMarks(answer);
  return h(
    "li",
    h("span.badge.plain", say(`type_${type}`)),
    h(
      "div",
      h(
        jobId ? "a" : "p",
        { href: jobId && jobLink(jobId, { [parameter]: entry }), lang: languageOf(question) },
        question,
      ),
      h("p", signedMark(signOff, sayValue), " ", said && h("span.said", { lang: languageOf(said) }, said)),
      signOff.note && h("p.claim", { lang: languageOf(signOff.note) }, signOff.note),
      h("p.muted", documents.map((each) => nameOf(each.document_id, each.name)).join(", ")),
    ),
    signature(signOff),
  );
}
