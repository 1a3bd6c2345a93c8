// How two nodes are joined.
import { requireValues } from "../address.js";
import { get } from "../api.js";
import { count, pathText } from "../format.js";
import { checkbox, controls, setting } from "../parts/controls.js";
import { copyable } from "../parts/copy.js";
import { figures } from "../parts/figure.js";
import { card, empty, heading, muted, nodeLink } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { wholeTable } from "../parts/table.js";

export const FLOW_ROWS = 6;

export const indirect = (state, ...regions) =>
  controls(checkbox("Look past direct links", state.indirect, setting(state, "indirect", ...regions)));

export async function paths(state) {
  requireValues(state, "source", "target");
  const ask = (route, limit) => get(route, { source: state.source, target: state.target, direct: !state.indirect, limit });
  const { source, target } = await ask("paths", 0);
  const found = live(async () => {
    const [reply, drawn] = await Promise.all([ask("paths", 10), figures(ask("figures/paths", FLOW_ROWS))]);
    if (!reply.total) return card("The flow", empty("No path joins them."));
    return [card("The flow", drawn, muted(`Shortest paths in all: ${count(reply.total)}.`)), pathCards(reply, reply.items)];
  });
  const lead = ["The shortest ways from ", nodeLink(source), " to ", nodeLink(target), " in the graph. They use no records."];
  return [heading(`How ${source.name} is joined to ${target.name}`, lead), indirect(state, found), found];
}

export function pathCards(reply, found) {
  if (!found.length) return null;
  const rows = found.map((path) => ({ path: pathText(path), probability: path.probability, cypher: path.cypher }));
  return [
    card("Paths", wholeTable("paths", { ...reply, items: rows }, 8)),
    card("Draw these paths in Neo4j Browser", copyable("Cypher", found.map((path) => path.cypher).join("\nUNION "))),
  ];
}
