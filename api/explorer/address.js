// A view's address is `#/view?name=value`. It is all in the fragment, which no server or proxy sees.

export function query(values) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "");
  const texts = given.map(([name, value]) => [name, typeof value === "object" ? JSON.stringify(value) : value]);
  return given.length ? `?${new URLSearchParams(texts)}`.replaceAll("%3A", ":") : "";
}

export const address = (view, values = {}) => `#/${view}${query(values)}`;

export function here() {
  const [, view, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view, state: Object.fromEntries(new URLSearchParams(search)) };
}

export function go(view, values) {
  location.hash = address(view, values);
}

// Keeps a choice in the address, without a new entry in the history.
export function remember(state, changes) {
  history.replaceState(history.state, "", address(here().view, Object.assign(state, changes)));
}

const damaged = () => new Error("This address is cut short or damaged. Copy the whole of it again.");

export function requireValues(state, ...names) {
  if (!names.every((name) => state[name])) throw damaged();
}

export function parsed(text, isSound = () => true) {
  if (!text) return undefined;
  try {
    const value = JSON.parse(text);
    if (isSound(value)) return value;
  } catch {}
  throw damaged();
}

// This address, with a node in the place of a name that was typed. It is null if the address does not hold that name.
export function corrected(typed, { id, name }) {
  const { view, state } = here();
  const [wrong, right] = [{ id: typed, name: typed }, { id, name }].map((term) => JSON.stringify(term));
  const values = Object.entries(state).map(([key, text]) => [key, text === typed ? id : text.split(wrong).join(right)]);
  return values.some(([key, text]) => text !== state[key]) ? address(view, Object.fromEntries(values)) : null;
}
