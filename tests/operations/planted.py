"""The example's records with ids that stand out, a rare code, and a rare text in the place of a code."""

import csv
import re

from psev.app.demo import write_demo

PLANTED = re.compile(r"PLANTED|Q87\.?40")


def write_planted(folder):
    write_demo("example", folder)
    with (folder / "events.csv").open() as file:
        rows = [row | {"person": f"PLANTED-{row['person']}"} for row in csv.DictReader(file)]
    few = list({row["person"]: row for row in rows if row["code"] == "E11.9"}.values())[:3]
    rows += [row | {"code": "Q87.40"} for row in few]
    rows += [few[0] | {"system": "PLANTED", "code": "PLANTED note"}, few[1] | {"code": ""}]
    with (folder / "events.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    people = sorted({row["person"] for row in rows})
    study = f"name = 'planted'\ncases = {{people = {people[:600]}}}\ncontrols = {{people = {people[600:1200]}}}\n"
    with (folder / "psev.toml").open("a") as file:
        file.write(f"\n[[markers.studies]]\n{study}")
    return people
