// The one search box, and its full results.
import { go } from "../address.js";
import { get } from "../api.js";
import { card, heading } from "../parts/layout.js";
import { findAny, suggest } from "../parts/suggest.js";
import { table } from "../parts/table.js";

export function searchBox() {
  const onPick = ({ text, id, type }) => (text ? go("search", { q: text }) : go(type === "Code" ? "code" : "node", { id }));
  return suggest({ label: "Search a name, gene or code", find: findAny, onPick });
}

export async function search({ q = "" }) {
  const [askNodes, askCodes] = ["nodes", "codes"].map((route) => (limit) => get(route, { q, limit }));
  const [nodes, codes] = await Promise.all([askNodes(20), askCodes(10)]);
  const none = "No node matches. Try part of a name, a gene symbol, or a code such as ICD10CM:E11.9.";
  return [
    heading(`“${q}”`, null, "Search"),
    card("In the graph", table("found", nodes, { ask: askNodes, none })),
    codes.total > 0 && card("Codes in the records", table("codes", codes, { ask: askCodes })),
  ];
}
