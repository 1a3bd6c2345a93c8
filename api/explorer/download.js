// Tables as CSV, written as `to_delimited` in results.py writes them.
import { h } from "./dom.js";

function cell(value) {
  // A spreadsheet would run text that starts like a formula.
  const text = typeof value === "string" && /^\s*[=+\-@]/.test(value) ? `'${value}` : String(value ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function flat(item, prefix = "") {
  return Object.entries(item).flatMap(([name, value]) => {
    if (Array.isArray(value)) return [[prefix + name, value.map((each) => each?.name ?? each).join("; ")]];
    return value && typeof value === "object" ? flat(value, `${prefix}${name}_`) : [[prefix + name, value]];
  });
}

export function download(name, items, notice) {
  const rows = items.map((item) => Object.fromEntries(flat(notice ? { ...item, notice } : item)));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const lines = [names, ...rows.map((row) => names.map((each) => row[each]))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: `psev-${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
