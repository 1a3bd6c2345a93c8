// The page of a node.
import { address, go, requireValues } from "../address.js";
import { get, of } from "../api.js";
import { startACohort } from "../cohort/builder.js";
import { h } from "../dom.js";
import { count, edgeName, plural, typeName } from "../format.js";
import { controls, linkChoice, select, setting } from "../parts/controls.js";
import { findEntryPoints, findNodes } from "../parts/finders.js";
import { card, heading, link, more, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { suggest } from "../parts/suggest.js";
import { askedTable, partTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";
import { candidates } from "./candidates.js";
import { similar } from "./similar.js";

const TOP_TYPES = ["Gene", "Pathway", "Compound", "Symptom", "Anatomy", "Disease"];

export async function node(state, about) {
  requireValues(state, "id");
  const found = await get(of("nodes", state.id));
  const [entry, kicker] = [found.entry_point, `${typeName(found.type)} · ${found.id}`];
  const lead = entry
    ? `What stands out in the knowledge graph for the ${count(entry.patients)} patients whose records lead here.`
    : `The records lead here in fewer than ${about.min_patients} patients, or none, so it has no ranking of its own.`;
  return [
    heading(found.name, lead, kicker),
    entry ? [entry.note && h("p.problem", {}, entry.note), tops(state, about, entry)] : whyBox(found),
    candidates(state, about, found),
    similar(state, about, found),
    h("div.columns", {}, edges(state, found), entry && records(found)),
  ];
}

function whyBox({ id }) {
  const onPick = (source) => go("why", { source: source.id, target: id });
  return card(
    "How records lead here",
    muted("Choose a condition or drug, to see how its patients' records lead to this node through the graph."),
    controls(suggest({ label: "A condition or drug", find: findEntryPoints, onPick })),
  );
}

function tops(state, about, { id }) {
  const types = about.items.map(({ type }) => type);
  const usual = TOP_TYPES.filter((type) => types.includes(type));
  const lists = (usual.length ? usual : types.slice(0, TOP_TYPES.length)).map((type) => {
    const ask = (limit) => get(of("psev", id), { type, known: state.known, limit });
    const why = (item) => address("why", { source: id, target: item.id });
    return [type, live(() => askedTable("top", ask, 8, { why, grows: false, none: "None of this type." }))];
  });
  const onPick = (other) => go("why", { source: id, target: other.id });
  const topCard = ([type, list]) => {
    const whole = link("Whole ranking", "ranking", { id, type });
    whole.ariaLabel = `Whole ranking of ${plural(type).toLowerCase()}`;
    return card([plural(type), whole], list);
  };
  return [
    muted(`z is how far a node stands out for these patients. ${CAVEATS.z}`),
    controls(linkChoice(state, ...lists.map(([, list]) => list)), suggest({ label: "Ask why about any node", find: findNodes, onPick })),
    h("div.columns", {}, lists.map(topCard)),
  ];
}

function edges(state, { id, edges: counts }) {
  const ask = (limit) => get(`${of("nodes", id)}/edges`, { type: state.edge, limit });
  const list = live(() => askedTable("edges", ask, 8, { none: "The graph links it to nothing." }));
  const types = Object.entries(counts).map(([type, edges]) => [type, `${edgeName(type)} (${type}): ${count(edges)}`]);
  const onPick = (other) => go("paths", { source: id, target: other.id });
  return card(
    "In the knowledge graph",
    controls(
      select("Edge type", [["", "All links"], ...types], state.edge, setting(state, "edge", list)),
      suggest({ label: "Find paths to another node", find: findNodes, onPick }),
    ),
    list,
  );
}

function records(found) {
  const hidden = found.entry_point.weight_left_out;
  const list = (codes) => partTable("codes", found, codes, { none: "No single code is common enough to show." });
  return card(
    ["In the records", startACohort(found)],
    muted(
      "The codes that lead here, the commonest first.",
      hidden > 0 && `Up to ${Math.round(100 * hidden)}% of these records is too rare to use, and is left out for privacy.`,
    ),
    list(found.codes.slice(0, 8)),
    found.codes.length > 8 && more(`All ${count(found.codes.length)} codes`, list(found.codes)),
  );
}
