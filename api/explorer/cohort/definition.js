// From what the builder holds to the cohort language. It has no rule for a list of people, so no address holds one.

const filled = (entries) => Object.fromEntries(Object.entries(entries).filter(([, value]) => value != null && value !== ""));
const bounds = ({ min, max }) => filled({ min: min && Number(min), max: max && Number(max) });
const ids = (rule) => rule.terms?.length > 0 && rule.terms.map((term) => term.id);
const ranged = (rule) => (rule.min || rule.max) && { attribute: rule.kind, ...bounds(rule) };

const CRITERIA = {
  has: (rule) =>
    ids(rule) && {
      has: ids(rule),
      ...filled({ min_dates: rule.days && Number(rule.days), since: rule.since, until: rule.until, descendants: rule.descendants }),
    },
  value: (rule) => ids(rule) && { value: ids(rule), ...bounds(rule), ...filled({ is: rule.is, pick: rule.pick, unit: rule.unit }) },
  age: ranged,
  record_size: ranged,
  sex: (rule) => ({ attribute: "sex", is: rule.is ?? "female" }),
};

// A rule that is not filled in yet counts for nothing. With none, there is no definition.
export function definition(group) {
  const parts = (group?.rules ?? []).flatMap((rule) => {
    const criterion = CRITERIA[rule.kind](rule);
    return criterion ? [rule.not ? { not: criterion } : criterion] : [];
  });
  return parts.length ? { [group.any ? "any" : "all"]: parts } : undefined;
}
