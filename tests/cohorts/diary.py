"""Made-up dated records on the clinic's graph, and the cohort language written out a person at a time."""

import random
import statistics
from datetime import date, timedelta

from tests.clinic import LINKS, write_clinic, write_table

START = date(2020, 1, 1)
CODES = {"A00.1": 0.4, "A00.9": 0.2, "B00": 0.3, "C00": 0.2, "D00": 0.15, "I50.9": 0.3, "Z99": 0.3}
SUGAR = "LOINC:2345-7"


def people():
    rng, found = random.Random(3), {}
    for number in range(300):

        def when():
            return None if rng.random() < 0.1 else START + timedelta(rng.randrange(12))

        codes = [code for code, chance in CODES.items() if rng.random() < chance] or ["Z99"]
        events = [(f"ICD10CM:{code}", when(), None) for code in codes for _ in range(rng.randint(1, 3))]
        events += [(SUGAR, when(), rng.choice([60, 80, 100, 120, 140])) for _ in range(rng.randrange(4))]
        age, sex = rng.choice([None, 0.5, 17, 40, 64.5, 65, 90]), rng.choice(["female", "male", None])
        found[f"SECRET-{number:04}"] = {"id": f"SECRET-{number:04}", "events": events, "age": age, "sex": sex}
    return found


PEOPLE = people()


def write_diary(folder, min_patients, everybody=PEOPLE):
    write_clinic(folder, min_patients)
    with (folder / "links.sssom.tsv").open("a") as links:
        links.write(f"{SUGAR}#high\tskos:exactMatch\tDOID:6\n")
    rows = [
        (id, *code.split(":"), when, value, *((70, 110) if value else (None, None)), person["age"], person["sex"])
        for id, person in everybody.items()
        for code, when, value in person["events"]
    ]
    random.Random(4).shuffle(rows)
    header = ("person", "system", "code", "time", "value", "low", "high", "age", "sex")
    write_table(
        folder / "events.csv", header, [["" if each is None else str(each) for each in row] for row in rows], ","
    )
    with (folder / "psev.toml").open("r+") as settings:
        text = settings.read()
        settings.seek(0)
        settings.write('models = ["psev"]\n' + text)
    return folder


def outcome(value):
    return "high" if value > 110 else "low" if value < 70 else "normal"


def nodes_of(code, value):
    return ["DOID:6"] * (outcome(value) == "high") if value else LINKS.get(code.split(".")[0], [])


def entry_points(person, before=None):
    kept = [event for event in person["events"] if before is None or (event[1] and event[1] < before)]
    return {node for code, _, value in kept for node in nodes_of(code, value)}


def meets(person, cohort):
    if "all" in cohort:
        return all(meets(person, part) for part in cohort["all"])
    if "any" in cohort:
        return any(meets(person, part) for part in cohort["any"])
    if "not" in cohort:
        return not meets(person, cohort["not"])
    if "people" in cohort:
        return person["id"] in cohort["people"]
    if cohort.get("attribute") == "sex":
        return (person["sex"] or "unknown") == cohort["is"]
    if cohort.get("attribute") == "age":
        return person["age"] is not None and within(int(person["age"]), cohort)
    if "attribute" in cohort:
        return within(
            len({code for code, _, value in person["events"] if not value or outcome(value) != "normal"}), cohort
        )
    events = matching(person, cohort)
    if "has" in cohort:
        return (
            len({when for _, when, _ in events if when}) >= cohort["min_dates"]
            if "min_dates" in cohort
            else bool(events)
        )
    pick, dates = cohort.get("pick", "latest"), [when for _, when, _ in events if when]
    if pick in ("latest", "first") and dates:
        events = [event for event in events if event[1] == (max if pick == "latest" else min)(dates)]
    values = [value for _, _, value in events]
    if "is" in cohort:
        return any(
            outcome(value) in (("high", "low") if cohort["is"] == "abnormal" else (cohort["is"],)) for value in values
        )
    if pick == "any" or not values:
        return any(within(value, cohort) for value in values)
    return within({"min": min, "max": max}.get(pick, statistics.mean)(values), cohort)


def matching(person, cohort):
    names = cohort.get("has") or [cohort["value"]]
    events = [
        (code, when, value)
        for code, when, value in person["events"]
        if any(
            code == name or (name[-1] == "*" and code.startswith(name[:-1])) or name in nodes_of(code, value)
            for name in names
        )
    ]
    if "since" in cohort:
        events = [event for event in events if event[1] and event[1] >= date.fromisoformat(cohort["since"])]
    if window := cohort.get("window"):
        index = window["index"]
        dates = (
            [date.fromisoformat(index)] if isinstance(index, str) else [event[1] for event in matching(person, index)]
        )
        first = min(filter(None, dates), default=None)
        events = [e for e in events if first and e[1] and window["start"] <= (e[1] - first).days <= window["end"]]
    return events


def within(number, bounds):
    return bounds.get("min", number) <= number <= bounds.get("max", number)
