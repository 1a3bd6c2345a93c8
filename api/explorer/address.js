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
  history.replaceState(null, "", address(here().view, Object.assign(state, changes)));
}

export function parsed(text) {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new Error("This address is cut short or damaged. Copy the whole of it again.");
  }
}
