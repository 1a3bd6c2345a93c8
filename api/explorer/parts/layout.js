// The blocks that pages are made of.
import { address } from "../address.js";
import { h } from "../dom.js";
import { typeName } from "../format.js";

export const heading = (title, lead, kicker) =>
  h("div.heading", {}, kicker && h("p.kicker", {}, kicker), h("h1", {}, title), lead && h("p.lead", {}, lead));

export function card(title, ...content) {
  const [name, beside] = [title].flat();
  return h("section.card", { "aria-label": name }, h("div.spread", {}, h("h2", {}, name), beside), content);
}

export const muted = (...texts) => texts.flat().map((text) => text && h("p.muted", {}, withCode(text)));

// The server writes commands and settings between backticks.
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? h("code", {}, part) : part));

export const notes = (texts = []) => texts.length > 0 && h("ul.notes", {}, texts.map((text) => h("li", {}, withCode(text))));

export const empty = (text) => h("p.empty", {}, withCode(text));

export const more = (summary, ...content) => h("details", {}, h("summary", {}, summary), content);

export const link = (text, view, values) => h("a", { href: address(view, values) }, text);

export const pageOf = ({ id, type }) => address(type === "Code" ? "code" : "node", { id });

export const nodeLink = (node) => h("a", { href: pageOf(node) }, node.name);

// The nodes whose names are nearest to what was typed. `leadsTo` gives the address of each.
export function closest(matches = [], leadsTo = pageOf) {
  const offer = (match) => [h("a", { href: leadsTo(match) }, match.name), ` (${typeName(match.type).toLowerCase()})`];
  return matches.length > 0 && h("p", {}, matches.map((match, place) => [place ? ", " : "Closest: ", offer(match)]));
}

// Each is a number and what it counts.
export const headlines = (...pairs) =>
  h("div.headlines", {}, pairs.map((pair) => pair && h("div", {}, h("b", {}, pair[0]), pair[1])));
