// What the boxes suggest for some text. Each suggestion has an id, a name and a detail.
import { get } from "../api.js";
import { count, typeName } from "../format.js";

const SHOWN = 6;

export async function findNodes(q, without = "") {
  const { items } = await get("nodes", { q, limit: SHOWN });
  const patients = (node) => (node.patients ? ` · ${count(node.patients)} patients` : without);
  return items.map((node) => ({ ...node, detail: typeName(node.type) + patients(node) }));
}

// Where only a node with patients will do.
export const findEntryPoints = (q) => findNodes(q, " · few or no patients");

async function findCodes(q, values) {
  const { items } = await get("codes", { q, ...values });
  return items.map(({ code, description }) => ({ id: code, name: description ?? code, type: "Code", detail: code }));
}

export const findMeasurements = (q) => findCodes(q, { measurements: true, limit: SHOWN });

export const findAny = async (q) => (await Promise.all([findNodes(q), findCodes(q, { limit: 3 })])).flat();

// E11 is one code, and whoever types it mostly means all those that start so. Only ICD codes nest by their first characters.
export async function findCriteria(q) {
  const [nodes, codes] = await Promise.all([findEntryPoints(q), findCodes(q, { limit: 3 })]);
  const start = q.toUpperCase().replace(/^\w+:/, "");
  const system = /\d/.test(start) && codes.map(({ id }) => id.split(":")).find(([name, code]) => name.startsWith("ICD") && code.startsWith(start))?.[0];
  const prefix = `${system}:${start}*`;
  return system ? [{ id: prefix, name: prefix, detail: "Every code that starts so" }, ...codes, ...nodes] : [...nodes, ...codes];
}
