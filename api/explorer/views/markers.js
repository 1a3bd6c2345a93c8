// The lab-marker studies.
import { get, of, requireModel } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { controls, select, setting } from "../parts/controls.js";
import { figures, sideBySide } from "../parts/figure.js";
import { card, empty, heading, headlines, more, muted, notes } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { partTable, wholeTable } from "../parts/table.js";

export function markers(state, about) {
  const lead =
    "Lab results predict one another, which makes a network. A measurement whose place in it differs between " +
    "cases and controls may mark the disease.";
  return [heading("Lab markers", lead), live(() => studies(state, about))];
}

async function studies(state, about) {
  requireModel(about, "markers");
  const { items } = await get("markers", { limit: 1000 });
  if (!items.length) return empty("No study is stored. Add [[markers.studies]] to psev.toml, and build again.");
  const name = () => state.study ?? (items.find((each) => !each.problem) ?? items[0]).name;
  const shown = live(() => study(name()));
  const options = items.map((each) => [each.name, each.name]);
  return [controls(h("label", {}, "Study", select("Study", options, name(), setting(state, "study", shown)))), shown];
}

async function study(name) {
  const [reply, plots] = await Promise.all([get(of("markers", name)), get(of("figures/markers", name))]);
  const [ranks, ...networks] = plots.items;
  const shared = reply.networks.flatMap((network) => network.shared_genes.map((each) => ({ network: network.name, ...each })));
  return [
    headlines(
      [count(reply.cases.patients), "cases"],
      [count(reply.controls.patients), "controls"],
      [count(reply.items.length), "measurements"],
      [count(reply.items.filter((each) => each.significant).length), "move more than by chance"],
    ),
    muted(`Cases: ${reply.cases.definition}.`, `Controls: ${reply.controls.definition}.`),
    card("The three networks", await sideBySide("thirds", networks)),
    card(ranks.title, await figures({ items: [ranks] }), notes(reply.notes)),
    card("Ranks", wholeTable("markers", reply, 15, { explained: true })),
    card("Do neighbours share genes?", partTable("shared_genes", reply, shared)),
    reply.left_out.length > 0 && card("Left out", more(`${reply.left_out.length} measurements`, partTable("unused", reply, reply.left_out))),
  ];
}
