// An entry point's whole ranking of one node type.
import { address, requireValues } from "../address.js";
import { get, of } from "../api.js";
import { count } from "../format.js";
import { choice, controls, firstType, linkChoice, setting, typeSelect } from "../parts/controls.js";
import { figures } from "../parts/figure.js";
import { card, heading, muted, nodeLink } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";

export async function ranking(state, about) {
  requireValues(state, "id");
  const { query } = await get(of("psev", state.id), { limit: 0 });
  state.type ??= firstType(about);
  const ask = (route) => (limit) => get(of(route, query.id), { type: state.type, score: state.score, known: state.known, limit });
  const why = (item) => address("why", { source: query.id, target: item.id });
  const onPick = (id) => location.assign(why({ id }));
  const list = live(() => askedTable("ranking", ask("psev"), 25, { why, explained: true, none: "No node passes this filter." }));
  const drawn = live(() => figures(ask("figures/psev")(20), { onPick }));
  return [
    heading(`What marks ${query.name}`, CAVEATS.psev, [nodeLink(query), ` · ${count(query.patients)} patients`]),
    muted(CAVEATS.z, query.note),
    controls(
      typeSelect(state, about, list, drawn),
      linkChoice(state, list, drawn),
      choice("Order", [["", "By z"], ["value", "By value"]], state.score ?? "", setting(state, "score", list, drawn)),
    ),
    card("Ranking", list),
    card("The top at a glance", drawn),
  ];
}
