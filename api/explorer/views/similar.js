// The spaces, and what is most like a node or a code in each.
import { address } from "../address.js";
import { get, of, requireModel } from "../api.js";
import { h } from "../dom.js";
import { plural } from "../format.js";
import { choice, controls, setting } from "../parts/controls.js";
import { card, muted } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { askedTable } from "../parts/table.js";
import { CONDITIONS } from "./candidates.js";

export const SPACES = {
  psev: ["By the graph (PSEV)", "Two are alike if the same nodes stand out for their patients."],
  d2d: ["By diagnoses (D2D)", "Two are alike if they are recorded beside the same other diagnoses."],
  dag2d: ["With genes (DAG2D)", "Diagnoses that are recorded together lie close, and so do the genes that studies (GWAS) link to them."],
};
export const spaceOptions = (spaces) => spaces.map((space) => [space, SPACES[space][0]]);

export const requireSpace = (about, space) => requireModel(about, space === "d2d" ? "embeddings" : space);

const EMBEDDED = [...CONDITIONS, "Code"];

export function similar(state, about, { id, type, entry_point: entry }) {
  const spaces = [entry && "psev", EMBEDDED.includes(type) && "d2d", [...EMBEDDED, "Gene"].includes(type) && "dag2d"];
  const offered = spaces.filter(Boolean);
  if (!offered.length) return null;
  const space = () => (offered.includes(state.space) ? state.space : offered[0]);
  const other = type === "Gene" || entry?.side_effect_only ? "Disease" : type;
  const list = live(async () => {
    requireSpace(about, space());
    const wanted = (kind) => (limit) => get(of("similar", id), { space: space(), type: kind, limit });
    const view = space() === "psev" ? "why" : "paths";
    const why = type !== "Code" && ((item) => address(view, { source: id, target: item.id }));
    const columns = space() === "psev" ? "similar" : type === "Gene" ? "near_a_gene" : "embedded";
    const genes = async () => [
      h("h3", {}, "Nearest genes"),
      muted("A gene is near because its diseases are. This recalls GWAS hits, and does not predict them."),
      await askedTable("embedded_genes", wanted("Gene"), 8, { why }),
    ];
    return [muted(SPACES[space()][1]), await askedTable(columns, wanted(other), 8, { why }), space() === "dag2d" && (await genes())];
  });
  const spaceChoice = choice("Space", spaceOptions(offered), space(), setting(state, "space", list));
  const title = `${type === "Gene" ? "Nearest" : "Similar"} ${plural(other).toLowerCase()}`;
  return card(title, offered.length > 1 && controls(spaceChoice), list);
}
