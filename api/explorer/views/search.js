// The one search box, and its full results.
import { go } from "../address.js";
import { get, of } from "../api.js";
import { findAny } from "../parts/finders.js";
import { card, closest, heading, pageOf } from "../parts/layout.js";
import { suggest } from "../parts/suggest.js";
import { table } from "../parts/table.js";

export function searchBox() {
  const onPick = (found) => (found.isTyped ? go("search", { q: found.name }) : location.assign(pageOf(found)));
  return suggest({ label: "Search a name, gene or code", find: findAny, onPick });
}

export async function search({ q = "" }) {
  const [askNodes, askCodes] = ["nodes", "codes"].map((route) => (limit) => get(route, { q, limit }));
  const [nodes, codes] = await Promise.all([askNodes(20), askCodes(10)]);
  // A search forgives no misspelling, but the refusal of an unknown node names the nearest ones.
  const refusal = !nodes.total && !codes.total && (await get(of("nodes", q)).catch((error) => error));
  const none = "No node matches. Try part of a name, a gene symbol, or a code such as ICD10CM:E11.9.";
  return [
    heading(`“${q}”`, null, "Search"),
    card("In the graph", table("nodes", nodes, { ask: askNodes, none }), closest(refusal.matches)),
    codes.total > 0 && card("Codes in the records", table("codes", codes, { ask: askCodes })),
  ];
}
