// The first view: add documents, watch them being read, choose some and start work on them.

import { cancel, documentPath, get, jobPath, list, pause, query, request } from "./api.js";
import { prompt } from "./dialogs.js";
import { button, fill, h, icon, iconButton, languageOf } from "./dom.js";
import { showRecent } from "./history.js";
import { readLink, setTitle } from "./links.js";
import { listDocuments, nameOf } from "./names.js";
import { renameDocument } from "./naming.js";
import { badge, failure, progressLine, warningsList } from "./parts.js";
import { STARTERS } from "./starters.js";
import { addChosen, dismiss, uploadEvents, uploads } from "./uploads.js";
import { say, sayError, sayMoment } from "./words.js";

const POLL_MS = 700;
const LOSSES = ["file_repaired", "page_damaged", "page_not_read", "part_not_read", "ocr_failed", "ocr_cut_short"];
const selected = new Set();
const factsByParse = new Map();

export async function libraryView(main, { signal }) {
  setTitle(say("documents"));
  const recent = h("section.recent");
  const showWork = () => showRecent(recent, say("recent"), {}, signal);
  const table = new DocumentTable(signal, showWork);
  await table.refresh();
  fill(main, h("div.library", h("section.shelf", dropZone(), table.element), recent));
  await showWork();
}

function dropZone() {
  const picker = (attributes) => {
    const onchange = () => addChosen(input.files).finally(() => (input.value = ""));
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return input;
  };
  const [files, folder] = [picker({ multiple: true }), picker({ webkitdirectory: true })];
  return h(
    "div.drop",
    icon("upload"),
    h("div", h("strong", say("drop")), h("p.muted", say("formats"))),
    button(".primary", say("chooseFiles"), () => files.click()),
    button("", say("chooseFolder"), () => folder.click()),
    files,
    folder,
  );
}

class DocumentTable {
  documents = [];
  #rows = new Map();
  #uploadRows = new Map();
  #refreshes = 0;

  constructor(signal, onChanged) {
    Object.assign(this, { signal, onChanged });
    this.body = h("tbody");
    this.uploading = h("tbody");
    this.empty = h("p.empty");
    this.count = h("span.muted.count");
    this.filter = h("input", { type: "search", placeholder: say("filter"), "aria-label": say("filter") });
    this.filter.oninput = () => this.#showSelection();
    this.all = h("input", { type: "checkbox", "aria-label": say("selectAll"), onchange: () => this.#selectAll() });
    this.actions = Object.entries(STARTERS).map(([type, { least, start }]) => {
      const control = button("", say(`type_${type}`), () => start(this.#chosen()), { title: say(`help_${type}`) });
      return { least, control };
    });
    this.actions.push({ least: 1, control: button(".quiet", say("delete"), () => this.#delete(this.#chosen())) });
    const headings = [this.all, say("name"), say("status"), say("added"), ""].map((each) => h("th", each));
    this.element = h(
      "div.card",
      h(
        "div.toolbar",
        this.actions.map(({ control }) => control),
        this.count,
        this.filter,
      ),
      h("table.documents", h("thead", h("tr", headings)), this.uploading, this.body),
      this.empty,
    );
    // Pages and warnings take a request for each document, so only rows in sight get them.
    this.inSight = new IntersectionObserver((entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        this.inSight.unobserve(target);
        this.#showFacts(this.#rows.get(target.dataset.document)).catch(() => {});
      }
    });
    uploadEvents.addEventListener("change", () => this.#showUploads(), { signal });
    uploadEvents.addEventListener("stored", () => this.refresh(), { signal });
    this.#showUploads();
  }

  async refresh() {
    const turn = ++this.#refreshes;
    const documents = await listDocuments(this.signal);
    const reading = documents.some((each) => each.status === "reading");
    const running = reading ? await list("jobs", { type: "upload", status: "running" }, this.signal) : [];
    if (turn !== this.#refreshes) return;
    this.documents = documents;
    this.#showDocuments(new Map(running.map((job) => [job.id, job.progress])));
    if (reading) pause(POLL_MS, this.signal).then(() => turn === this.#refreshes && this.refresh());
  }

  /** Rows that have not changed stay in place, so that the keyboard's focus is not lost. */
  #showDocuments(progress) {
    const present = new Set(this.documents.map((each) => each.document_id));
    for (const [id, { element }] of this.#rows) {
      if (!present.has(id) && this.#rows.delete(id)) element.remove();
    }
    let next = null;
    for (const stored of this.documents.toReversed()) {
      let row = this.#rows.get(stored.document_id);
      if (row?.stored.status !== stored.status || row.name !== nameOf(stored.document_id)) {
        row?.element.remove();
        this.#rows.set(stored.document_id, (row = this.#row(stored)));
        this.body.insertBefore(row.element, next);
      }
      if (stored.status === "reading")
        fill(row.state, progressLine(progress.get(stored.job_id) ?? { stage: "queued" }));
      next = row.element;
    }
    this.#showSelection();
  }

  #row(stored) {
    const { document_id: id, status, error } = stored;
    const name = nameOf(id, stored.name);
    const box = h("input", { type: "checkbox", "aria-label": say("select", { name }) });
    box.onchange = () => {
      selected[box.checked ? "add" : "delete"](id);
      this.#showSelection();
    };
    const state = h("td", { "data-document": id }, status === "ready" && h("span.muted", say("ready")));
    if (status === "failed")
      fill(state, failure({ status: error?.code === "cancelled" ? "cancelled" : status, error }));
    if (status === "ready") this.inSight.observe(state);
    const action =
      status === "reading" && stored.job_id
        ? button(".quiet", say("cancel"), () => cancel(stored.job_id).then(() => this.refresh()))
        : iconButton("trash", say("deleteNamed", { name }), () => this.#delete([stored]));
    const renamer = iconButton("pencil", say("renameNamed", { name }), async () => {
      if (await renameDocument(id, stored.name)) await this.refresh().then(this.onChanged);
    });
    const title = status === "ready" ? h("a", { href: readLink([id]) }, name) : name;
    const cells = [h("td", box), h("td", { lang: languageOf(name) }, title), state];
    return {
      stored,
      name,
      box,
      state,
      element: h("tr", cells, h("td.muted", sayMoment(stored.created_at)), h("td", status !== "reading" && renamer, action)),
    };
  }

  async #showFacts({ stored, state }) {
    if (!factsByParse.has(stored.parse_id)) factsByParse.set(stored.parse_id, await factsOf(stored, this.signal));
    const { pages, warnings } = factsByParse.get(stored.parse_id);
    const counts = {
      pages: pages.length,
      scanned: pages.filter((page) => ["ocr", "mixed"].includes(page.source)).length,
      unread: pages.filter((page) => page.source === "failed").length,
    };
    const facts = Object.entries(counts).map(([word, count]) => count > 0 && ` · ${say(word, { count })}`);
    const isWhole = !counts.unread && !warnings.some(({ code }) => LOSSES.includes(code));
    const outcome = isWhole ? h("span.ready", say("ready")) : h("span.badge.warn", say("partlyRead"));
    fill(state, outcome, h("span.muted", facts), warningsList(warnings));
  }

  #showUploads() {
    for (const [entry, row] of this.#uploadRows) {
      if (!uploads.has(entry) && this.#uploadRows.delete(entry)) row.remove();
    }
    for (const entry of uploads) {
      if (!this.#uploadRows.has(entry)) {
        const stop = button(".quiet", say("cancel"), () => dismiss(entry));
        const row = h("tr", h("td"), h("td", entry.name), h("td"), h("td"), h("td", stop));
        this.#uploadRows.set(entry, this.uploading.appendChild(row));
      }
      const { cells } = this.#uploadRows.get(entry);
      const stage = entry.share === null ? "queued" : entry.cancelled ? "cancel" : "upload";
      fill(
        cells[2],
        entry.error ? [badge("failed"), h("p", sayError(entry.error))] : progressLine({ stage }, entry.share),
      );
      if (entry.error) cells[4].firstChild.textContent = say("close");
    }
    this.#showSelection();
  }

  #chosen() {
    return this.documents.filter((each) => selected.has(each.document_id)).toReversed();
  }

  #selectAll() {
    for (const [id, row] of this.#rows) if (!row.element.hidden) selected[this.all.checked ? "add" : "delete"](id);
    this.#showSelection();
  }

  #showSelection() {
    const wanted = this.filter.value.trim().toLowerCase();
    for (const [id, { stored, box, element }] of this.#rows) {
      element.hidden = !stored.name.toLowerCase().includes(wanted);
      box.checked = selected.has(id);
    }
    const shown = [...this.#rows.values()].filter((row) => !row.element.hidden);
    const count = this.#chosen().length;
    this.all.checked = shown.length > 0 && shown.every((row) => row.box.checked);
    this.count.textContent = count ? say("selected", { count }) : say("selectHint");
    for (const { least, control } of this.actions) control.disabled = count < least;
    this.empty.hidden = shown.length + uploads.size > 0;
    this.empty.textContent = say(this.#rows.size ? "noMatch" : "noDocuments");
  }

  async #delete(documents) {
    const title = say("deleteTitle", { count: documents.length });
    const body = [
      h(
        "ul.names",
        documents.map((each) => h("li", nameOf(each.document_id, each.name))),
      ),
      h("p", say("deleteHelp")),
    ];
    if (!(await prompt({ title, body, yes: say("delete"), danger: true }))) return;
    try {
      for (const { document_id: id } of documents) await request(documentPath(id), { method: "DELETE" });
    } finally {
      await this.refresh();
      await this.onChanged();
    }
  }
}

/** The job that read a document is far smaller than the document, but it expires, and a command leaves none. */
async function factsOf({ document_id: id, job_id: jobId }, signal) {
  const job = jobId && (await get(jobPath(jobId), signal).catch(() => null));
  const { pages, warnings } = job?.result ?? (await get(documentPath(id) + query({ fingerprints: false }), signal));
  return { pages, warnings };
}
