// The REST API, which is the explorer's only source.
import { query } from "./address.js";
import { key } from "./key.js";

export const MOST_ROWS = 25000;

export class Refusal extends Error {
  constructor({ status, detail, matches = [] }) {
    super(detail);
    Object.assign(this, { status, matches });
  }
}

async function ask(path, { headers = {}, ...options } = {}) {
  if (key()) headers.Authorization = `Bearer ${key()}`;
  const response = await fetch(`v1/${path}`, { headers, ...options }).catch(() => {
    throw new Error("The server does not answer. Check that psev serve is still running.");
  });
  const content = await response.json().catch(() => {
    throw new Error(`The server's reply (${response.status}) cannot be read.`);
  });
  if (!response.ok) throw new Refusal(content);
  return content;
}

export const get = (path, values = {}) => ask(path + query(values));

export const post = (path, body) =>
  ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const of = (route, id) => `${route}/${encodeURIComponent(id)}`;

// The overview already says why, so the server need not be asked.
export function requireModel(about, name) {
  if (name in about.not_built) throw new Refusal({ status: 404, detail: about.not_built[name] });
}

// So that nobody builds a cohort only to be asked for a key at the end.
export function requireKey() {
  if (!key()) throw new Refusal({ status: 401, detail: "This view needs the analyst key." });
}
