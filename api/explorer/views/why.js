// Why a node scores as it does for a cohort.
import { parsed, requireValues } from "../address.js";
import { get, post } from "../api.js";
import { count, gain, number } from "../format.js";
import { figures } from "../parts/figure.js";
import { card, empty, heading, headlines, muted, nodeLink, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { table } from "../parts/table.js";
import { CAVEATS } from "../words.js";
import { FLOW_ROWS, indirect, pathCards } from "./paths.js";

function asker(state) {
  requireValues(state, "target", state.cohort ? "cohort" : "source");
  const [cohort, versus] = [parsed(state.cohort), parsed(state.versus)];
  return (prefix, values) => {
    const shared = { target: state.target, direct: !state.indirect, limit: FLOW_ROWS, ...values };
    return cohort
      ? post(`${prefix}cohorts/explain`, { ...shared, cohort, versus, without_defining: Boolean(state.without_defining) })
      : get(`${prefix}explain`, { ...shared, source: state.source });
  };
}

// A share is too small a number to read, so it is set against the value of those compared with.
function withGains(reply) {
  const usual = reply.population_value;
  return { ...reply, items: reply.items.map(({ paths, ...carrier }) => ({ ...carrier, gain: usual ? carrier.share / usual : null })) };
}

function sums({ population_value: usual, excess, rest, total, items }) {
  if (!usual || total === items.length) return null;
  const [first, others, all] = [excess - rest, rest, excess].map((share) => gain(share / usual));
  return `The first ${items.length} entry points add ${first} and the other ${count(total - items.length)} add ${others}, which makes ${all}.`;
}

export async function why(state) {
  const ask = asker(state);
  const carriers = async (limit) => withGains(await ask("", { limit, paths: 0 }));
  const reply = await carriers(FLOW_ROWS);
  const { source, cohort, versus, target, value, population_value: usual } = reply;
  const flow = live(async () => {
    const drawn = await figures(ask("figures/"));
    return drawn.length ? drawn : empty("No entry point of these patients lifts this node by any path.");
  });
  const paths = live(async () => pathCards(reply, (await ask("")).items.flatMap((carrier) => carrier.paths)));
  const lead = source
    ? ["How the records of patients with ", nodeLink(source), " lead to ", nodeLink(target), "."]
    : ["How these patients' records lead to ", nodeLink(target), `: ${cohort.definition}.`];
  return [
    heading(`Why ${target.name}?`, lead),
    muted(versus && `Compared with: ${versus.definition}.`, CAVEATS.psev, source?.note),
    headlines(usual > 0 && [`${number(value / usual)}×`, `how often the walk visits it, against ${versus ? "the comparison" : "all patients"}`]),
    muted(value <= usual && "It is no higher for these patients: what lifts it below is outweighed by other entry points."),
    card(["The flow", indirect(state, flow, paths)], flow),
    card("Entry points", table("carriers", reply, { ask: carriers, explained: true }), muted(sums(reply)), notes(reply.notes)),
    paths,
  ];
}
