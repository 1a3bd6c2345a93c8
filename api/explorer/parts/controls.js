// Native controls, so that each works by keyboard. Options are [value, text] pairs.
import { remember } from "../address.js";
import { h } from "../dom.js";
import { plural } from "../format.js";

let made = 0;
export const newId = () => `control-${++made}`;

export function choice(label, options, chosen, onPick) {
  const name = newId();
  const radio = ([value, text]) =>
    h("label", {}, h("input", { type: "radio", name, checked: value === chosen, onchange: () => onPick(value) }), text);
  return h("div.choice", { role: "radiogroup", "aria-label": label }, options.map(radio));
}

export function select(label, options, chosen, onPick) {
  // An address can name what is not on offer, and the box must not then show some other choice.
  const all = chosen && !options.some(([value]) => value === chosen) ? [...options, [chosen, chosen]] : options;
  const items = all.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { "aria-label": label, onchange: (event) => onPick(event.target.value) }, items);
}

export function checkbox(label, checked, onPick) {
  const onchange = (event) => onPick(event.target.checked);
  return h("label", {}, h("input", { type: "checkbox", checked: Boolean(checked), onchange }), label);
}

export const field = (label, attributes, onInput) =>
  h("label", {}, label, h("input", { ...attributes, oninput: (event) => onInput(event.target.value) }));

// Leaving a box turns its text into a chip, which would move a button from under the pointer in mid-click.
export function steadyButton(tag, text, act) {
  function onclick(event) {
    event.currentTarget.focus();
    act();
  }
  return h(tag, { type: "button", onmousedown: (event) => event.preventDefault(), onclick }, text);
}

export const controls = (...children) => h("div.controls", {}, children);

// What a control does when it is changed: keep the value in the address, and bring some regions up to date.
export const setting = (state, name, ...regions) => (value) => {
  remember(state, { [name]: value || undefined });
  for (const region of regions) region.refresh();
};

const LINKS = [["", "All"], ["true", "Linked in the graph"], ["false", "No link"]];
export const linkChoice = (state, ...regions) =>
  choice("Links", LINKS, state.known ?? "", setting(state, "known", ...regions));

export const firstType = (about) => (about.items.find(({ type }) => type === "Gene") ?? about.items[0]).type;

export function typeSelect(state, about, ...regions) {
  const options = about.items.map(({ type }) => [type, plural(type)]);
  return select("Node type", options, state.type, setting(state, "type", ...regions));
}
