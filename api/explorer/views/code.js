// The page of an EHR code.
import { requireValues } from "../address.js";
import { get, of } from "../api.js";
import { startACohort } from "../cohort/builder.js";
import { card, heading, muted } from "../parts/layout.js";
import { partTable } from "../parts/table.js";
import { CAVEATS } from "../words.js";
import { similar } from "./similar.js";

export async function code(state, about) {
  requireValues(state, "id");
  const found = await get(of("codes", state.id));
  const [id, name] = [found.code, found.description ?? found.code];
  const isTest = found.nodes.some((node) => node.outcome);
  const isDrug = found.nodes.some((node) => node.type === "Compound");
  return [
    heading(name, null, `Code · ${id}`),
    card(
      ["Where it leads in the graph", !isTest && startACohort({ id, name })],
      muted(found.mapped_as && `No vocabulary lists it, so it takes the links of ${found.mapped_as}.`),
      partTable("code_nodes", found, found.nodes, { none: `It leads to no node. ${CAVEATS.mapping}` }),
    ),
    // Only diagnoses have vectors.
    !isTest && !isDrug && similar(state, about, { id, type: "Code" }),
  ];
}
