// From what the builder holds to the cohort language. It has no criterion for a list of people, so no address holds one.

const filled = (entries) => Object.fromEntries(Object.entries(entries).filter(([, value]) => value != null && value !== ""));
const bounds = ({ min, max }) => filled({ min: min && Number(min), max: max && Number(max) });
const ids = (criterion) => criterion.terms?.length > 0 && criterion.terms.map((term) => term.id);
const ranged = (criterion) => (criterion.min || criterion.max) && { attribute: criterion.kind, ...bounds(criterion) };

const CRITERIA = {
  has: (criterion) =>
    ids(criterion) && {
      has: ids(criterion),
      ...filled({ min_dates: criterion.days && Number(criterion.days), since: criterion.since, until: criterion.until, descendants: criterion.descendants }),
    },
  value: (criterion) => ids(criterion) && { value: ids(criterion), ...bounds(criterion), ...filled({ is: criterion.is, pick: criterion.pick, unit: criterion.unit }) },
  age: ranged,
  record_size: ranged,
  sex: (criterion) => ({ attribute: "sex", is: criterion.is ?? "female" }),
};

export const isGroup = (group) => group.criteria.every(({ kind }) => Object.hasOwn(CRITERIA, kind));

export const groupWith = ({ id, name }) => ({ criteria: [{ kind: "has", terms: [{ id, name }] }] });

// A criterion that is not filled in yet counts for nothing.
const filledIn = (group) => group.criteria.filter((criterion) => CRITERIA[criterion.kind](criterion));
export const isFilledIn = (group) => filledIn(group).length > 0;

// The server checks this too, but names fields that the form does not show.
function checkOrder({ min, max, since, until }) {
  if (min && max && Number(min) > Number(max)) throw new Error(`Nothing lies from ${min} to ${max}. Put the lower number first.`);
  if (since && until && since > until) throw new Error(`No day lies from ${since} until ${until}. Put the earlier one first.`);
}

export function definition(group) {
  const parts = filledIn(group).map((criterion) => {
    checkOrder(criterion);
    const part = CRITERIA[criterion.kind](criterion);
    return criterion.not ? { not: part } : part;
  });
  return parts.length ? { [group.any ? "any" : "all"]: parts } : undefined;
}
