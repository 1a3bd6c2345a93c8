// What the user saves: tables as CSV, written as `to_delimited` in results.py writes them, and the names of files.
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

// After the page and the card that an element is in, so that a folder of downloads can be told apart.
export function fileName(element) {
  const titles = ["psev", document.querySelector("h1").textContent, element.closest("section")?.ariaLabel];
  return titles.join(" ").toLowerCase().match(/[\p{L}\d]+/gu).join("-").slice(0, 120);
}

export function downloadCsv(name, items, notice) {
  const rows = items.map((item) => Object.fromEntries(flat(notice ? { ...item, notice } : item)));
  const names = [...new Set(rows.flatMap(Object.keys))];
  const lines = [names, ...rows.map((row) => names.map((each) => row[each]))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
