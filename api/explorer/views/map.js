// A space in two dimensions.
import { get } from "../api.js";
import { h } from "../dom.js";
import { typeName } from "../format.js";
import { choice, controls, select, setting } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading, muted, nodeLink, pageOf } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { suggest } from "../parts/suggest.js";
import { wholeTable } from "../parts/table.js";
import { SPACES, requireSpace, spaceOptions } from "./similar.js";

const TYPES = [["", "Everything"], ["Disease", "Diseases"], ["Gene", "Genes"]];
const POINTER = { text: "here", showarrow: true, arrowhead: 2, ax: 36, ay: -44, bgcolor: "#1c2733", borderpad: 4, font: { color: "white" } };

export function map(state, about) {
  state.space ??= about.not_built.dag2d ? "psev" : "dag2d";
  const shown = live(() => mapped(state, about));
  return [
    heading("Map", "Diseases, codes and genes, placed so that those that are alike lie close together."),
    controls(
      choice("Space", spaceOptions(Object.keys(SPACES)), state.space, setting(state, "space", shown)),
      select("Show", TYPES, state.type, setting(state, "type", shown)),
    ),
    shown,
  ];
}

async function mapped(state, about) {
  requireSpace(about, state.space);
  const values = { space: state.space, type: state.type };
  const reply = await get("map", values);
  const plots = await get("figures/map", values);
  const point = (id) => reply.items.find((item) => item.id === id);
  const drawn = live(async () => {
    const [found, items] = [point(state.find), structuredClone(plots.items)];
    if (found) items[0].layout.annotations.push({ ...POINTER, x: found.x, y: found.y });
    const onPick = (id) => location.assign(pageOf(point(id)));
    const said = found ? ["The arrow points at ", nodeLink(found), "."] : state.find && `“${state.find}” is not on this map.`;
    return [said && h("p", { role: "status" }, said), await figures({ items }, { onPick })];
  });
  const matching = (text) => reply.items.filter(({ id, name }) => `${name} ${id}`.toLowerCase().includes(text.toLowerCase()));
  const finder = suggest({
    label: "Find on the map",
    find: async (text) => matching(text).slice(0, 8).map((item) => ({ ...item, detail: `${typeName(item.type)} · ${item.id}` })),
    onPick: ({ id, isTyped }) => setting(state, "find", drawn)((isTyped && matching(id)[0]?.id) || id),
  });
  return [
    reply.total > 0 && card(["Near is alike", finder], muted(SPACES[state.space][1]), drawn),
    card("What is on the map", wholeTable(state.space === "psev" ? "map" : "embedded_map", reply, 10, { none: "This space holds none of these." })),
  ];
}
