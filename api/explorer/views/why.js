// Why a node scores as it does for a cohort, and how two nodes are joined.
import { parsed } from "../address.js";
import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { count, number, pathText, percent } from "../format.js";
import { checkbox, controls, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, empty, heading, headlines, muted, nodeLink, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable, wholeTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";

const ROWS = 6;

function asker(state) {
  const [cohort, versus] = [parsed(state.cohort), parsed(state.versus)];
  return (prefix, limit = ROWS) => {
    const shared = { target: state.target, direct: !state.indirect, limit };
    return cohort
      ? post(`${prefix}cohorts/explain`, { ...shared, cohort, versus, without_defining: Boolean(state.without) })
      : get(`${prefix}explain`, { ...shared, source: state.source });
  };
}

const indirect = (state, region) =>
  checkbox("Look past direct links", state.indirect, setting(state, "indirect", region));

export async function why(state) {
  const ask = asker(state);
  const { source, cohort, versus, target, value, population_value: usual, excess, rest, notes: said } = await ask("");
  const others = versus ? "the comparison" : "all patients";
  const flow = live(async () => {
    const drawn = await figures(ask("figures/"));
    return drawn.length ? drawn : empty("No entry point of these patients lifts this node by any path.");
  });
  const details = live(async () => {
    const reply = await ask("");
    const carriers = reply.items.map(({ paths, ...carrier }) => ({ ...carrier, gain: usual ? carrier.share / usual : null, paths: paths.map(pathText) }));
    const found = reply.items.flatMap((carrier) => carrier.paths);
    return [card("Entry points", partTable("carriers", reply, carriers, { explained: true }), notes(said)), pathCards(reply, found)];
  });
  const both = { refresh: () => [flow, details].forEach((region) => region.refresh()) };
  const lead = source
    ? ["How the records of patients with ", nodeLink(source), " lead to ", nodeLink(target), "."]
    : ["How these patients' records lead to ", nodeLink(target), `: ${cohort.definition}.`];
  return [
    heading(`Why ${target.name}?`, lead),
    muted(versus && `Compared with: ${versus.definition}.`, CAVEATS.psev),
    headlines(
      usual > 0 && [`${number(value / usual)}×`, `how often the walk visits it, against ${others}`],
      excess > 0 && rest >= 0 && [percent(1 - rest / excess), "of the difference comes through the entry points below"],
    ),
    excess <= 0 && muted("It is no higher for these patients: what lifts it below is outweighed by other entry points."),
    card(["The flow", controls(indirect(state, both))], flow),
    details,
  ];
}

export async function paths(state) {
  const ask = (route, limit) => get(route, { source: state.source, target: state.target, direct: !state.indirect, limit });
  const { source, target } = await ask("paths", 0);
  const found = live(async () => {
    const [reply, drawn] = await Promise.all([ask("paths", 10), figures(ask("figures/paths", ROWS))]);
    if (!reply.total) return card("The flow", empty("No path joins them."));
    return [card("The flow", drawn, muted(`Shortest paths in all: ${count(reply.total)}.`)), pathCards(reply, reply.items)];
  });
  const lead = ["The shortest ways from ", nodeLink(source), " to ", nodeLink(target), " in the graph. They use no records."];
  return [heading(`How ${source.name} is joined to ${target.name}`, lead), controls(indirect(state, found)), found];
}

function pathCards(reply, found) {
  if (!found.length) return null;
  const rows = found.map((path) => ({ path: pathText(path), probability: path.probability, cypher: path.cypher }));
  const cypher = h("pre", { tabindex: 0, "aria-label": "Cypher" }, found.map((path) => path.cypher).join("\nUNION "));
  const said = h("span.muted", { role: "status" });
  async function onclick() {
    getSelection().selectAllChildren(cypher);
    // Browsers give no clipboard to a page that came by plain HTTP from another machine.
    const copied = await navigator.clipboard?.writeText(cypher.textContent).then(() => true, () => false);
    fill(said, copied ? "Copied." : "Selected: press Ctrl+C to copy.");
  }
  return [
    card("Paths", wholeTable("paths", { ...reply, items: rows }, 8)),
    card("Draw these paths in Neo4j Browser", cypher, controls(h("button", { onclick }, "Copy the Cypher"), said)),
  ];
}
