"""Made-up stays with three planted groups of diagnoses, each in another code system, and genes for each."""

import random

from tests.clinic import write_table

GROUPS = {
    "DOID:9352": ["ICD9CM:250.00", "ICD9CM:250.02", "ICD9CM:250.40", "ICD9CM:428.0", "ICD9CM:585.9"],
    "DOID:2841": ["ICD10CM:J45", "ICD10CM:J45.20", "ICD10CM:J45.909", "ICD10CM:J30.9", "ICD10CM:F10"],
    "DOID:8778": ["SNOMED:34000006", "LOCAL:BOWEL 1", "LOCAL:BOWEL 2", "LOCAL:=B12", "LOCAL:IRON"],
}
DISEASES = {"DOID:9352": "type 2 diabetes mellitus", "DOID:2841": "asthma", "DOID:8778": "Crohn's disease"}
TERMS = {"DOID:9352": "EFO_0001360", "DOID:2841": "EFO_0000270", "DOID:8778": "EFO_0000384"}
GENES = {"DOID:9352": ["GEN1", "GEN2", "GEN7"], "DOID:2841": ["GEN3", "GEN7", "GEN8"], "DOID:8778": ["F10", "GEN8"]}
SYMBOLS = ["GEN1", "GEN2", "GEN3", "F10", "GEN7", "GEN8", "GEN9"]
CODES = [code for codes in GROUPS.values() for code in codes]
LINKS = {code: disease for disease, codes in GROUPS.items() for code in codes[:3]}
LINKS |= {"ICD9CM:428.0": "UMLS:C2", "ICD9CM:340": "DOID:2377", "LOCAL:PILL": "DRUGBANK:DB1"}
RARE, OF_INFANTS, OF_LONERS = "ICD9CM:340", "ICD9CM:770.6", "ICD9CM:V70.0"
# Three people have these together in many stays, and many have them in different stays.
SELDOM_TOGETHER = ("ICD9CM:585.9", "LOCAL:IRON")

SETTINGS = """\
models = ["embeddings"]
{top}
[graph]
nodes = "nodes.tsv"
edges = ["edges.sif"]
[[ehr]]
path = "events.csv"
[mapping]
files = ["links.sssom.tsv"]
builtin = false
[embeddings]
{embeddings}
"""


def stays(people=600):
    """(person, age, codes)"""
    rng, groups, made = random.Random(3), list(GROUPS.values()), []
    for number in range(people):
        person = f"SECRET-{number}"
        for _ in range(2):
            codes = rng.sample(rng.choice(groups), rng.randint(2, 4))
            stray = rng.choice([code for code in CODES if code not in (*codes, *SELDOM_TOGETHER)])
            made.append((person, 50, codes + [stray] * (rng.random() < 0.3) + ["LOCAL:PILL"] * (number % 2)))
        made += [(person, 50, [*SELDOM_TOGETHER, RARE])] * 9 * (number < 3)
        made += [(person, 50, [OF_LONERS] + CODES[:1] * (number < 2))] * (number < 40)
    return made + [(f"SECRET-baby-{number}", 0.5, [OF_INFANTS, CODES[0]]) for number in range(30)]


def write_planted(folder, *, sources=None, people=600, top="", embeddings=""):
    """With `sources`, also a GWAS Catalog."""
    folder.mkdir(exist_ok=True)
    nodes = [(f"Disease::{id}", name, "Disease") for id, name in (DISEASES | {"DOID:2377": "sclerosis"}).items()]
    nodes += [(f"Gene::{number}", symbol, "Gene") for number, symbol in enumerate(SYMBOLS, 1)]
    nodes += [("Side Effect::C2", "Pump failure", "Side Effect"), ("Compound::DB1", "Curamide", "Compound")]
    write_table(folder / "nodes.tsv", ("id", "name", "kind"), nodes)
    edges = [("Disease::DOID:9352", "DaG", "Gene::1"), ("Disease::DOID:9352", "DrD", "Disease::DOID:2841")]
    write_table(folder / "edges.sif", ("source", "metaedge", "target"), edges)
    links = [(code, "skos:exactMatch", node) for code, node in LINKS.items()]
    write_table(folder / "links.sssom.tsv", ("subject_id", "predicate_id", "object_id"), links)
    rows = [
        (person, str(visit), str(age), *code.split(":"), f"About {code[-4:]}")
        for visit, (person, age, codes) in enumerate(stays(people))
        for code in codes
    ]
    write_table(folder / "events.csv", ("person", "visit", "age", "system", "code", "description"), rows, ",")
    if sources:
        header = ("PUBMEDID", "DISEASE/TRAIT", "MAPPED_GENE", "P-VALUE", "MAPPED_TRAIT_URI")
        hits = [("1", DISEASES[id], gene, "1E-9", TERMS[id]) for id, genes in GENES.items() for gene in genes]
        write_table(folder / "gwas.tsv", header, hits)
        top = f"sources = '{sources}'\n{top}\n[gwas]\npath = 'gwas.tsv'"
    (folder / "psev.toml").write_text(SETTINGS.format(top=top, embeddings=embeddings))
    return folder
