// Tables, with the meaning of each column and a CSV download. The columns come from columns.py.
import { MOST_ROWS } from "../api.js";
import { fill, h } from "../dom.js";
import { downloadCsv, fileName } from "../download.js";
import { aligned, count, edgeName, gain, number, percent, pValue, typeName } from "../format.js";
import { TABLES } from "../words.js";
import { empty, more, nodeLink } from "./layout.js";
import { problem } from "./live.js";

const NUMBERS = { count, number, percent, gain, p: pValue, bar: aligned };
const BARRED = ["bar", "gain"];
const at = (item, keys) => keys.reduce((part, key) => part?.[key], item);
const valueOf = (item, column) => at(item, column.key.split("."));
const classOf = ({ kind }) => (kind in NUMBERS ? "number" : kind);

function bar(share) {
  const filled = h("i");
  filled.style.width = `${100 * Math.max(share, 0)}%`;
  return h("span.bar", {}, filled);
}

function content(item, column, largest, query) {
  const [value, { kind, key }] = [valueOf(item, column), column];
  if (kind in NUMBERS) return value == null ? "–" : [NUMBERS[kind](value, largest), BARRED.includes(kind) && bar(value / largest)];
  if (kind === "yes") return value && "yes";
  if (kind === "links") {
    if (item.id && item.id === query?.id) return h("span.known", {}, "itself");
    const words = [...new Set([value].flat().map(edgeName))].join(", ");
    return words ? h("span.known", {}, words) : h("span.new", {}, "no link");
  }
  if (kind === "type") return typeName(value);
  if (kind === "code") return nodeLink({ id: value, name: value, type: "Code" });
  if (kind === "text") return [value].flat().join("; ");
  const node = at(item, key.split(".").slice(0, -1));
  return [nodeLink(node), node.type === "Code" && node.id !== node.name && h("small", {}, ` ${node.id}`)];
}

const inUse = (columns, items) => columns.filter((each) => each.kind !== "text" || items.some((item) => valueOf(item, each)?.length));

function grid(columns, items, why, query) {
  const largest = columns.map((column) => Math.max(...items.map((item) => Math.abs(valueOf(item, column) ?? 0))));
  const head = (column) => h("th", { scope: "col", class: classOf(column), title: column.meaning }, column.heading);
  const row = (item) => [
    columns.map((column, place) => h("td", { class: classOf(column) }, content(item, column, largest[place], query))),
    why && h("td.why", {}, h("a", { href: why(item), "aria-label": `Why ${item.name ?? item.neighbour.name}?` }, "Why?")),
  ];
  const heads = [columns.map(head), why && h("th.why", { scope: "col" }, h("span.unseen", {}, "Explanation"))];
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, items.map((item) => h("tr", {}, row(item)))));
}

// `why` gives a row's explanation's address. `ask(limit)` gives a longer reply, for more rows and for the download.
export function table(name, reply, { why, ask, grows = true, explained = false, none = "Nothing to show." } = {}) {
  if (!reply.items.length) return empty(none);
  const [rows, left, trouble] = [h("div.scroll"), h("span.muted", { role: "status" }), h("div")];
  let shown;

  function show({ items, total }) {
    shown = items;
    fill(rows, grid(inUse(TABLES[name], items), items, why, reply.query));
    longer.hidden = !(ask && grows && items.length < Math.min(total, MOST_ROWS));
    fill(left, !longer.hidden && `${count(items.length)} of ${count(total)} `);
  }

  function button(text, title, act) {
    const onclick = () => act().then(() => fill(trouble), (error) => fill(trouble, problem(error, onclick)));
    return h("button.quiet", { type: "button", title, onclick }, text);
  }

  const longer = button("More", "Show more rows", async () => show(await ask(Math.min(2 * shown.length, MOST_ROWS))));
  const csv = button("CSV", "Download every row and field", async () => {
    downloadCsv(fileName(rows), ask ? (await ask(MOST_ROWS)).items : shown, reply.notice);
  });
  const explicable = inUse(TABLES[name], reply.items).filter((each) => each.meaning);
  const meanings = explicable.map((each) => [h("dt", {}, each.heading), h("dd", {}, each.meaning)]);
  const key = meanings.length ? more("What the columns mean", h("dl", {}, meanings)) : h("div");
  key.open = explained;
  show(reply);
  return h("div", {}, rows, h("div.table-foot", {}, h("span", {}, left, longer, " ", csv), key), trouble);
}

export const askedTable = async (name, ask, limit, options) => table(name, await ask(limit), { ask, ...options });

// For a reply that holds every row at once.
export function wholeTable(name, reply, limit, options) {
  const first = (many) => ({ ...reply, total: reply.items.length, items: reply.items.slice(0, many) });
  return table(name, first(limit), { ask: async (many) => first(many), ...options });
}

// For rows that are a part of a reply.
export const partTable = (name, { notice }, items, options) => table(name, { notice, items }, options);
