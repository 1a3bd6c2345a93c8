// The page of a node, and of a code.
import { address, go } from "../address.js";
import { get, of } from "../api.js";
import { h } from "../dom.js";
import { count, edgeName, plural, typeName } from "../format.js";
import { controls, linkChoice, select, setting } from "../parts/controls.js";
import { card, heading, link, more, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { findNodes, suggest } from "../parts/suggest.js";
import { askedTable, partTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";
import { candidates, similar } from "./related.js";

const TOP_TYPES = ["Gene", "Pathway", "Compound", "Symptom", "Anatomy", "Disease"];

export async function node(state, about) {
  const found = await get(of("nodes", state.id));
  const [entry, kicker] = [found.entry_point, `${typeName(found.type)} · ${found.id}`];
  const lead = entry
    ? `What stands out in the knowledge graph for the ${count(entry.patients)} patients whose records lead here.`
    : `The records lead here in fewer than ${about.min_patients} patients, or none, so it has no ranking of its own.`;
  return [
    heading(found.name, lead, kicker),
    entry && [entry.note && h("p.problem", {}, entry.note), tops(state, about, entry)],
    candidates(state, about, found),
    similar(state, about, found),
    h("div.columns", {}, edges(state, found), entry && records(found)),
  ];
}

function tops(state, about, { id }) {
  const types = about.items.map(({ type }) => type);
  const usual = TOP_TYPES.filter((type) => types.includes(type));
  const lists = (usual.length ? usual : types.slice(0, TOP_TYPES.length)).map((type) => {
    const ask = (limit) => get(of("psev", id), { type, known: state.known, limit });
    const why = (item) => address("why", { source: id, target: item.id });
    return [type, live(() => askedTable("top", ask, 8, { why, grows: false, none: "None of this type." }))];
  });
  const onPick = (other) => go("why", { source: id, target: other.id ?? other.text });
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
  const onPick = (other) => go("paths", { source: id, target: other.id ?? other.text });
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
  const { id, name, weight_left_out: hidden } = found.entry_point;
  const cohort = { rules: [{ kind: "has", terms: [{ id, name }] }] };
  const list = (codes) => partTable("codes", found, codes, { none: "No single code is common enough to show." });
  return card(
    ["In the records", link("Start a cohort from this", "cohorts", { cohort })],
    muted(
      "The codes that lead here, the commonest first.",
      hidden > 0 && `Up to ${Math.round(100 * hidden)}% of these records is too rare to use, and is left out for privacy.`,
    ),
    list(found.codes.slice(0, 8)),
    found.codes.length > 8 && more(`All ${count(found.codes.length)} codes`, list(found.codes)),
  );
}

export async function code(state, about) {
  const mapping = live(async () => {
    const found = await get(of("codes", state.id));
    return [
      muted(found.mapped_as && `No vocabulary lists it, so it takes the links of ${found.mapped_as}.`),
      partTable("code_nodes", found, found.nodes, { none: "It leads to no node. An SSSOM file can link it to one." }),
    ];
  });
  const { items } = await get("codes", { q: state.id });
  const name = items.find((each) => each.code === state.id)?.description ?? state.id;
  return [
    heading(name, null, `Code · ${state.id}`),
    card("Where it leads in the graph", mapping),
    similar(state, about, { id: state.id, type: "Code" }),
  ];
}
