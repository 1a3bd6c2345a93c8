"""A random graph and patients: large enough for every experiment, and small enough for dense solves."""

import random

from psev import Workspace
from tests.clinic import SETTINGS, write_table

SIZES = {"Anatomy": 8, "Compound": 8, "Disease": 14, "Gene": 70, "Pathway": 12, "SideEffect": 7}
NODES = {type: [f"{type.upper()}:{number:02}" for number in range(size)] for type, size in SIZES.items()}
IDS = [id for ids in NODES.values() for id in ids]
# The last two diseases and side effects have no patients.
CODED = [*NODES["Disease"][:-2], *NODES["Compound"], *NODES["SideEffect"][:-2]]
_EDGE_TYPES = {
    "DaG": ("Disease", "Gene", 0.09),
    "DuG": ("Disease", "Gene", 0.04),
    "GWAS_DgG": ("Disease", "Gene", 0.04),
    "DrD": ("Disease", "Disease", 0.25),
    "DlA": ("Disease", "Anatomy", 0.35),
    "CtD": ("Compound", "Disease", 0.2),
    "CbG": ("Compound", "Gene", 0.06),
    "CdG": ("Compound", "Gene", 0.04),
    "CrC": ("Compound", "Compound", 0.3),
    "CcSE": ("Compound", "SideEffect", 0.4),
    "AeG": ("Anatomy", "Gene", 0.25),
    "GiG": ("Gene", "Gene", 0.08),
    "GpPW": ("Gene", "Pathway", 0.15),
}
GOLD = [(NODES["SideEffect"][number], NODES["Anatomy"][number * step % 8]) for number in range(7) for step in (1, 3)]
PAPERS = [
    *("disease-genes", "nulls", "added-back", "disease-diseases", "compound-compounds", "compound-genes"),
    *("side-effect-anatomy", "first-neighbours", "clusters"),
]


def edges():
    rng = random.Random(1)
    return [
        (source, type, target)
        for type, (one, other, chance) in _EDGE_TYPES.items()
        for source in NODES[one]
        for target in NODES[other]
        if (one != other or source < target) and rng.random() < chance
    ]


def patients():
    rng = random.Random(2)
    return [set(rng.choices(CODED, range(5, 5 + len(CODED)), k=rng.randint(1, 6))) for _ in range(1200)]


def built_town(folder, edges, types=None):
    folder.mkdir(exist_ok=True)
    nodes = [(id, f"name of {id.lower()}", (types or {}).get(type, type)) for type in NODES for id in NODES[type]]
    write_table(folder / "nodes.tsv", ("id", "name", "kind"), nodes)
    write_table(folder / "edges.sif", ("source", "metaedge", "target"), edges)
    codes = {id: f"RXNORM:{number + 1}" for number, id in enumerate(CODED)}
    write_table(folder / "links.sssom.tsv", ("subject_id", "object_id"), [(codes[id], id) for id in CODED])
    events = [(f"SECRET-{n}", *codes[id].split(":")) for n, ids in enumerate(patients()) for id in sorted(ids)]
    write_table(folder / "events.csv", ("person", "system", "code"), events, ",")
    write_table(folder / "gold.tsv", ("side_effect", "anatomy"), GOLD)
    gold = '[evaluation]\nside_effect_anatomy = "gold.tsv"\n'
    (folder / "psev.toml").write_text('models = ["psev"]\n' + SETTINGS.format(min_patients=11) + gold)
    workspace = Workspace(folder)
    workspace.build()
    return workspace
