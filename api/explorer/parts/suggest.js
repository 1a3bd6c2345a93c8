// A text box with suggestions, after the ARIA combobox pattern.
import { debounced, fill, h } from "../dom.js";
import { newId } from "./controls.js";

// `onPick` is given a suggestion. If Enter was pressed on none, it is given the text as an id and a name, with `isTyped`.
export function suggest({ label, find, onPick, picksOnLeaving = false }) {
  const list = h("ul", { id: newId(), role: "listbox", "aria-label": "Suggestions", hidden: true });
  const input = h("input", {
    ...{ type: "text", role: "combobox", placeholder: label, autocomplete: "off", spellcheck: "false", maxlength: 500 },
    ...{ "aria-label": label, "aria-controls": list.id, "aria-autocomplete": "list", "aria-expanded": "false" },
  });
  let [found, active] = [[], -1];

  function offer(items, place = -1) {
    [found, active] = [items, place];
    const option = (item, number) => {
      const attributes = { id: `${list.id}-${number}`, role: "option", "aria-selected": String(number === active) };
      return h("li", { ...attributes, onclick: () => pick(item) }, item.name, h("small", {}, item.detail));
    };
    fill(list, items.map(option)).hidden = !items.length;
    input.ariaExpanded = String(items.length > 0);
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function pick(item) {
    const text = input.value.trim();
    input.value = "";
    offer([]);
    if (item || text) onPick(item ?? { id: text, name: text, isTyped: true });
  }

  async function look() {
    const text = input.value.trim();
    // A refusal is shown by the view that the text leads to.
    const items = text ? await find(text).catch(() => []) : [];
    if (text === input.value.trim() && document.activeElement === input) offer(items);
  }

  input.addEventListener("input", () => offer(found));
  input.addEventListener("input", debounced(look, 120));
  input.addEventListener("blur", () => (picksOnLeaving && document.hasFocus() ? pick() : offer([])));
  input.addEventListener("keydown", (event) => {
    const acts = {
      ArrowDown: () => offer(found, Math.min(active + 1, found.length - 1)),
      ArrowUp: () => offer(found, Math.max(active - 1, -1)),
      Enter: () => pick(found[active]),
      Escape: () => offer([]),
    };
    if (!Object.hasOwn(acts, event.key) || event.isComposing) return;
    event.preventDefault();
    acts[event.key]();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div.suggest", {}, input, list);
}
