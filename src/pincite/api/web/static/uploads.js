// Files on their way to the server. They keep going while another view is shown.

import { documentPath, request, upload } from "./api.js";
import { notify, prompt, report } from "./dialogs.js";
import { h } from "./dom.js";
import { say } from "./words.js";

const AT_ONCE = 2;
const SURELY_UNSENT = 1 << 20; // bytes
const PICTURE = /\.(png|jpe?g|tiff?|bmp|webp|gif|hei[cf])$/i;
const DOCUMENT = /\.(pdf|docx|docm|dotx|doc|wps|rtf|odt|xls|html|htm|mht|xlsx|xlsm|csv|tsv|txt|md|markdown|ofd|pptx|eml|msg|zip)$/i;
const SYSTEM_FILE = /(^|\/)(\.|~\$|__macosx\/|thumbs\.db$|desktop\.ini$)/i;

/** Each is {name, files, share, error, cancelled, stop}; `share` is null until its turn comes. */
export const uploads = new Set();
/** Sends "change" as they advance, and "stored" when one has become a document. */
export const uploadEvents = new EventTarget();
const announce = (type) => uploadEvents.dispatchEvent(new Event(type));

/** One that is under way may have arrived already, so `send` sees it to its end. */
export function dismiss(entry) {
  entry.cancelled = true;
  if (entry.share === null || entry.error) uploads.delete(entry);
  announce("change");
}

export const addChosen = (files) =>
  add([...files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));

export function acceptDrops() {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : { file, path: file.name };
    });
    location.hash = "#/";
    await add((await Promise.all(found)).flat());
  });
  addEventListener("beforeunload", (event) => {
    if ([...uploads].some((entry) => !entry.error)) event.preventDefault();
  });
}

async function filesUnder(entry) {
  if (entry.isFile) return [{ file: await new Promise(entry.file.bind(entry)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  // One call gives at most a hundred entries.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
  return found;
}

/** A file chosen by itself is always sent, since the server goes by content. Those in folders go by their names. */
async function add(found) {
  const inFolder = ({ path }) => path.includes("/");
  const isWanted = (each) => !inFolder(each) || DOCUMENT.test(each.path) || PICTURE.test(each.path);
  found = found.filter((each) => !(inFolder(each) && SYSTEM_FILE.test(each.path)));
  found.sort((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true }));
  const others = found.filter((each) => !isWanted(each)).map(({ file }) => file.name);
  const names = others.slice(0, 10).join(", ") + (others.length > 10 ? ", …" : "");
  if (others.length) notify(say("leftOut", { names }), { stay: true });

  const wanted = found.filter(isWanted);
  const hasNamesake = ({ file }) => wanted.some((other) => other.file !== file && other.file.name === file.name);
  let documents = wanted.map((each) => ({ name: hasNamesake(each) ? each.path : each.file.name, files: [each.file] }));
  if (wanted.length > 1 && wanted.every(({ path }) => PICTURE.test(path))) {
    const title = say("photosTitle", { count: wanted.length });
    const body = h("p", say("photosHelp"));
    const reply = await prompt({ title, body, yes: say("photosTogether"), no: say("photosApart") });
    if (!reply) return;
    const name = wanted[0].path.split("/")[0];
    if (reply.choice === "yes") documents = [{ name, files: wanted.map(({ file }) => file) }];
  }
  for (const each of documents) uploads.add({ ...each, share: null, error: null, stop: new AbortController() });
  advance();
}

function advance() {
  const open = [...uploads].filter((entry) => !entry.error);
  for (const entry of open.slice(0, AT_ONCE)) if (entry.share === null) send(entry);
  announce("change");
}

async function send(entry) {
  entry.share = 0;
  const onProgress = (sent, total) => {
    entry.share = sent / total;
    if (entry.cancelled && total - sent > SURELY_UNSENT) entry.stop.abort();
    announce("change");
  };
  try {
    const job = await upload(entry.files, entry.name, onProgress, entry.stop.signal);
    // An archive or an e-mail stands for several documents.
    const ids = new Set([job, ...job.documents].map((each) => each.document_id));
    if (entry.cancelled) for (const id of ids) await request(documentPath(id), { method: "DELETE" }).catch(report);
    uploads.delete(entry);
    announce("stored");
  } catch (error) {
    entry.error = error;
    if (entry.cancelled) uploads.delete(entry);
  }
  advance();
}
