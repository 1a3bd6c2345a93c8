"""The part of `mapping_reach` that goes through the EHR readers: drugs above all, then SNOMED CT and labs."""

import csv
import gzip
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from psev.core.codebook import MODEL_WRITTEN, NORMAL, UNJUDGED, CodeBook
from psev.core.codes import Domain, domain_of
from psev.core.graph import Node
from psev.core.settings import Settings
from psev.loaders.ehr import Extract, read_events
from psev.loaders.mapping import read_codebooks
from psev.loaders.tables import Reader, connect

TABLES = Path(__file__).parents[1] / "tests" / "mapping"
SEED = 2019
DRAWN = 200
SAMPLES = {
    "nhanes": "nhanes",
    "mimic-iv-demo": "mimic",
    "mimic-iv-demo-omop": "omop",
    "omop-synthea27nj": "omop",
    "fhir-bulk": "fhir",
    "fhir-bundles": "fhir",
}


@dataclass(frozen=True)
class Sample:
    extract: Extract
    book: CodeBook

    def name(self, code: str) -> str:
        return self.book.descriptions.get(code, "").lower()

    def events(self, domain: Domain) -> Counter[tuple[str, str]]:
        """By code and outcome."""
        tallies = (each for each in self.extract.tallies if each.outcome not in (NORMAL, UNJUDGED))
        return Counter({each[:2]: each.events for each in tallies if domain_of(*each[:2]) == domain})

    def share(self, domain: Domain, holds: Callable[[str], object], among: Callable[[str], object] = bool) -> str:
        events = [(code, count) for (code, _), count in self.events(domain).items() if among(code)]
        total = sum(count for _, count in events)
        return f"{sum(count for code, count in events if holds(code)) / total:.1%} of {total:,}"


def read_sample(sources: Path, nodes: list[Node], folder: str) -> Sample:
    given = {"sources": sources, "ehr": {"path": sources / "ehr" / folder, "format": SAMPLES[folder]}}
    # With no threshold every code keeps its name, by which the prescriptions are judged.
    settings = Settings.model_validate(given | {"min_patients": 1}, context={"folder": sources})
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        reader = Reader(db, Path(scratch))
        (extract,) = read_events(reader, settings.ehr, sources)
        public, private = read_codebooks(reader, settings, nodes, [extract])
    return Sample(extract, public | private)


def table_rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (TABLES / name).read_text().splitlines() if not line.startswith("#")]


def ingredient_judge(nodes: list[Node]) -> Callable[[str], bool]:
    """Whether a named product has a Compound in it. It has, unless it is labelled otherwise and names none."""
    compounds = "|".join(re.escape(node.name.lower()) for node in nodes if node.type == "Compound")
    others = "|".join(pattern for pattern, _ in table_rows("not_compounds.tsv"))
    names_compound, names_other = (re.compile(rf"(?<!\w)({each})(?!\w)").search for each in (compounds, others))
    return lambda name: bool(names_compound(name) or not names_other(name))


def mimic_products(sources: Path) -> dict[str, str]:
    """The name of each NDC, which the OMOP layout of the same records lacks."""
    with gzip.open(sources / "ehr/mimic-iv-demo/hosp/prescriptions.csv.gz", "rt", newline="") as file:
        return {f"NDC:{row['ndc']}": row["drug"].lower() for row in csv.DictReader(file)}


def print_drugs(sample: Sample, nodes: list[Node], products: dict[str, str]) -> None:
    compounds, has_compound = {node.name.lower() for node in nodes if node.type == "Compound"}, ingredient_judge(nodes)

    def is_exact(code: str) -> bool:
        return not compounds.isdisjoint(sample.name(code).split("; "))

    def by_open_routes(code: str) -> bool:
        return any(MODEL_WRITTEN not in link.route for link in sample.book.links_of(code))

    def is_reachable(code: str) -> bool:
        return has_compound(sample.name(code) or products.get(code, ""))

    print(f"  prescriptions: {sample.share('drug', sample.book.nodes_of)}")
    print(f"    without model-written names: {sample.share('drug', by_open_routes)}")
    print(f"    by exact name alone: {sample.share('drug', is_exact)}")
    if SAMPLES[sample.extract.path.name] != "nhanes":
        print(f"    whose ingredient is a Compound: {sample.share('drug', sample.book.nodes_of, is_reachable)}")


def drug_links(samples: list[Sample]) -> list[tuple[str, str]]:
    pairs = {
        (sample.name(code), link.node)
        for sample in samples
        for code, _ in sample.events("drug")
        for link in sample.book.links_of(code)
        if sample.name(code)
    }
    return sorted(pairs)


def print_samples(sources: Path, nodes: list[Node], lists_all: bool) -> None:
    samples, products = [read_sample(sources, nodes, folder) for folder in SAMPLES], mimic_products(sources)
    for sample in samples:
        print(sample.extract.path.name)
        print_drugs(sample, nodes, products)
        for domain in ("diagnosis", "lab"):
            if events := sample.events(domain):
                mapped = sum(count for key, count in events.items() if sample.book.nodes_of(*key))
                print(f"  {domain}: {mapped / events.total():.1%} of {events.total():,}")

    names = {node.id: node.name for node in nodes}
    # A name that is just the node's own cannot be linked wrongly, so it would flatter the draw.
    pairs = [(name, node) for name, node in drug_links(samples) if name != names[node].lower()]
    labels = {(name, node): verdict for name, node, verdict in table_rows("drug_labels.tsv")}
    draw = {pair: labels.get(pair, "unlabelled") for pair in sorted(random.Random(SEED).sample(pairs, DRAWN))}
    print(f"{DRAWN} of {len(pairs):,} drug-name links, evenly: model-labelled {dict(Counter(draw.values()))}")
    for (name, node), verdict in draw.items():
        if lists_all or verdict != "right":
            print(f"  {verdict}", name, node, names[node], sep="\t")
