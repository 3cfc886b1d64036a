// The HTTP API. Paths are relative, so the page also works under a proxy's prefix.

import { outlastOutage } from "./connection.js";
import { prompt } from "./dialogs.js";
import { h } from "./dom.js";
import { forgetKey, storedKey, storeKey } from "./session.js";
import { say } from "./words.js";

const TRIES = 4;
const PASSING = [429, 502, 503, 504];
let asking = null;

export class ApiError extends Error {
  constructor({ code, detail, message, remedy }) {
    super(detail ?? message);
    Object.assign(this, { code, remedy });
  }
}

export const hasEnded = (job) => !["queued", "running"].includes(job.status);
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal?.aborted ? reject(signal.reason) : resolve()), milliseconds);
  });
}

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const documentPath = (id) => `documents/${encodeURIComponent(id)}`;
export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

/**
 * A successful reply. Asks for a key when one is needed, and tries again after a passing failure.
 * With a `signal` to stop it, it waits for as long as the server is out of reach.
 */
export async function request(path, { method = "GET", json, headers = {}, signal, send = fetch, body } = {}) {
  if (json) [body, headers] = [JSON.stringify(json), { ...headers, "Content-Type": "application/json" }];
  if (method === "POST") headers = { ...headers, "Idempotency-Key": randomId() };
  for (let tries = 1; ; tries++) {
    const key = storedKey();
    const signed = key ? { ...headers, Authorization: `Bearer ${key}` } : headers;
    const reply = await send(`v1/${path}`, { method, body, signal, headers: signed }).catch(() => null);
    signal?.throwIfAborted();
    if (reply?.ok) return reply;
    const problem = await reply?.json().catch(() => null);
    const isPassing = !reply || PASSING.includes(reply.status);
    if (reply?.status === 401) {
      if (storedKey() === key) await (asking ??= askForKey(Boolean(key)).finally(() => (asking = null)));
      tries = 0;
    } else if (isPassing && signal && (await outlastOutage())) {
      tries = 0;
    } else if ((isPassing && tries < TRIES) || problem?.code === "idempotency_in_flight") {
      await pause(1000 * (Number(reply?.headers.get("Retry-After")) || Math.min(tries, TRIES) / 2), signal);
    } else {
      throw new ApiError(problem ?? { code: "offline", detail: say("offline") });
    }
  }
}

/** Like `fetch`, but a reply that breaks off halfway fails at once, and so is tried again. */
async function fetchWhole(url, options) {
  const reply = await fetch(url, options);
  return new Response(await reply.blob(), reply);
}

export const get = async (path, signal) => (await request(path, { signal, send: fetchWhole })).json();
export const submit = async (json) => (await request("jobs", { method: "POST", json })).json();
export const cancel = async (id) => (await request(`${jobPath(id)}/cancel`, { method: "POST" })).json();

/** Every entry of a paged list, newest first. */
export async function list(kind, filters, signal) {
  const entries = [];
  for (let after = null; ;) {
    const page = await get(kind + query({ ...filters, limit: 500, after }), signal);
    entries.push(...page[kind]);
    if (!(after = page.next)) return entries;
  }
}

/** Resolves to the ended job. EventSource cannot send a key, so the stream is read here. */
export async function follow(id, onEvent, signal) {
  let seen = "0";
  for (;;) {
    try {
      const reply = await request(`${jobPath(id)}/events`, { headers: { "Last-Event-ID": seen }, signal });
      if (reply.status === 204) return await get(jobPath(id), signal);
      for await (const event of eventsOf(reply)) {
        seen = event.id;
        if (event.event === "done") return JSON.parse(event.data);
        onEvent(event.event, JSON.parse(event.data));
      }
    } catch (error) {
      const brokenOff = error instanceof TypeError || error.code === "offline";
      if (!brokenOff) throw error;
    }
    await pause(1000, signal);
  }
}

export async function upload(files, name, onProgress, signal) {
  const body = new FormData();
  body.append("name", name);
  for (const file of files) body.append("file", file);
  const send = (url, options) => sendWithProgress(url, options, onProgress);
  return (await request("documents", { method: "POST", body, send, signal })).json();
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function* eventsOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const blocks = (pending + chunk.value).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const event = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
      if (event.data) yield event;
    }
  }
}

/** Like `fetch`, which cannot tell how much of a body has been sent. */
function sendWithProgress(url, { method, headers, body, signal }, onProgress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const call = new XMLHttpRequest();
    call.open(method, url);
    for (const [name, value] of Object.entries(headers)) call.setRequestHeader(name, value);
    call.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    call.onload = () => {
      const wait = { "Retry-After": call.getResponseHeader("Retry-After") ?? "" };
      resolve(new Response(call.responseText, { status: call.status, headers: wait }));
    };
    call.onerror = call.onabort = reject;
    signal.addEventListener("abort", () => call.abort());
    call.send(body);
  });
}

async function askForKey(refused) {
  forgetKey();
  // A header holds only ASCII: anything else would fail as if the network were down.
  const field = { name: "key", type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" };
  const body = [
    refused ? h("p.error", { role: "alert" }, say("keyRefused")) : h("p", say("keyHelp")),
    h("p.muted", say("keyTenant")),
    h("label.field", say("key"), h("input", field)),
    h("label.choice", h("input", { name: "remember", type: "checkbox" }), say("keyRemember")),
  ];
  let reply = null;
  while (!reply) reply = await prompt({ title: say("keyTitle"), body, yes: say("keyUse"), required: true });
  storeKey(reply.key.trim(), Boolean(reply.remember));
}
