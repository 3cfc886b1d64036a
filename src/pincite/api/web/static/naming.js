// @ts-check
// Giving a result, a document or a collection a name, and running a result again.

import { documentPath, jobPath, query, request } from "./api.js";
import { prompt } from "./dialogs.js";
import { button, h, iconButton } from "./dom.js";
import { jobLink, setTitle } from "./links.js";
import { say } from "./words.js";

/** @import {Job} from "./work-types.js" */

/**
 * Asks for a name and stores it. Resolves to what the server then has, or to null if it is cancelled.
 * @param {string} path
 * @param {object} attributes Of the field.
 * @returns {Promise<{name: string} | null>}
 */
export async function rename(path, attributes) {
  /** @type {{name: string} | null} */
  let renamed = null;
  const field = h("input", { maxlength: 200, autocomplete: "off", ...attributes });
  const act = async () => {
    const options = { method: "PATCH", json: { name: field.value.trim() } };
    renamed = await (await request(path, options)).json();
  };
  const body = h("label.field", say("name"), field);
  const asking = prompt({ title: say("rename"), body, yes: say("save"), no: null, act });
  field.select();
  await asking;
  return renamed;
}

/**
 * @param {string} id
 * @param {string | null} name
 * @param {string} unnamed What it is called without a name.
 */
export const renameJob = (id, name, unnamed) => rename(jobPath(id), { value: name, placeholder: unnamed });

/**
 * @param {string} id
 * @param {string} name
 */
export const renameDocument = (id, name) => rename(documentPath(id), { value: name, required: true, maxlength: 255 });

/**
 * @param {string} id
 * @param {boolean} resume
 */
async function rerun(id, resume) {
  const reply = await request(`${jobPath(id)}/rerun${query({ resume })}`, { method: "POST" });
  location.hash = jobLink((await reply.json()).id);
}

/** @param {string} id */
export const rerunButton = (id) => iconButton("again", say("runAgain"), () => rerun(id, false));

/** @param {string} id */
export const resumeButton = (id) => button("", say("resume"), () => rerun(id, true), { title: say("resumeHelp") });

/**
 * Titles the page with the job's name, and gives the buttons for its toolbar.
 * @param {Job} job Its `name` is kept up to date, since downloads are named after it.
 * @param {string} unnamed
 */
export function jobTools(job, unnamed) {
  setTitle(job.name ?? unnamed);
  const onRename = async () => {
    job.name = ((await renameJob(job.id, job.name, unnamed)) ?? job).name;
    setTitle(job.name ?? unnamed);
  };
  return [iconButton("pencil", say("rename"), onRename), rerunButton(job.id)];
}
