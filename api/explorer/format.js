// Numbers and the graph's names, as people read them. For reports, cells.py and words.py do the same.

export const count = (value) => Math.round(value).toLocaleString("en-US");

export function number(value) {
  const size = Math.abs(value);
  if (size >= 100) return count(value);
  if (Number.isInteger(2 * value)) return String(value);
  return size < 0.001 ? value.toExponential(1) : value.toPrecision(size < 0.1 ? 2 : 3);
}

// With the decimals that suit the largest of a column, so that the points line up.
export const aligned = (value, largest) =>
  largest < 0.01 ? number(value) : value.toFixed(Math.min(3, Math.max(0, 2 - Math.floor(Math.log10(largest)))));

export const percent = (share) => `${share >= 10 ? count(100 * share) : (100 * share).toFixed(share && Math.abs(share) < 0.001 ? 2 : 1)}%`;

export const gain = (share) => `${share > 0 ? "+" : ""}${percent(share)}`;

// Tests stop at 1e-300, so the digits of a p or q near that say nothing.
const SMALLEST_P = 1e-290;
export const pValue = (value) => (value < SMALLEST_P ? `<${SMALLEST_P}` : number(value));

export const typeName = (type) => type.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const plural = (type) => (type === "Anatomy" ? type : typeName(type) + (type.endsWith("s") ? "es" : "s"));

export function edgeName(type) {
  if (type === "GWAS_OF_GROUP") return "GWAS via codes";
  const verb = type.match(/^([A-Z]+)_[A-Z]+[a-z][A-Z]+$/)?.[1];
  return verb === "GWAS" ? "GWAS hit" : (verb ?? type).toLowerCase().replaceAll("_", " ");
}

export function pathText({ nodes, edges }) {
  const arrow = (edge, to) => (edge.target === to.id ? `${edgeName(edge.type)} →` : `← ${edgeName(edge.type)}`);
  const step = (edge, to) => ` [${[edge, ...edge.parallel].map((each) => arrow(each, to)).join(", ")}] ${to.name}`;
  return nodes[0].name + edges.map((edge, place) => step(edge, nodes[place + 1])).join("");
}
