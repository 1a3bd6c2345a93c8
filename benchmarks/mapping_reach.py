"""How much of the public records the built-in mapping reaches, and how many of its links are right.

uv run python -m benchmarks.mapping_reach [--list]
"""

import argparse
import csv
import gzip
import random
from collections import Counter
from pathlib import Path

from benchmarks.mapping_samples import print_samples
from psev.core.codebook import CodeBook, Link
from psev.core.codes import ICD9CM, ICD10CM, code_curie, system_of
from psev.core.graph import Node
from psev.core.identifiers import DISEASE, hetionet_curie, node_type
from psev.core.settings import Environment
from psev.loaders.mapping.icd import Conditions
from psev.loaders.mapping.icd.targets import Targets
from psev.loaders.mapping.icd.vocabulary import read_vocabulary

LABELS = Path(__file__).parents[1] / "tests" / "mapping" / "icd_labels.tsv"
SEED = 2011
MIN_STAYS = 11

Pair = tuple[str, str]  # a code and a node


def hetionet_nodes(sources: Path) -> list[Node]:
    with (sources / "hetionet" / "hetionet-v1.0-nodes.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [Node(hetionet_curie(row["id"]), row["name"], node_type(row["kind"])) for row in rows]


def nhds_stays(sources: Path) -> list[list[str]]:
    with gzip.open(sources / "ehr" / "nhds-2010" / "nhds2010.csv.gz", "rt", newline="") as file:
        columns = [f"dx{position:02}" for position in range(1, 16)]
        stays = [[row[column] for column in columns if row[column]] for row in csv.DictReader(file)]
    codes = {text: code_curie(ICD9CM, text) for text in {text for stay in stays for text in stay}}
    return [[codes[text] for text in stay] for stay in stays]


def plain_codebook(sources: Path, nodes: list[Node]) -> CodeBook:
    """The baseline: every cross-reference is believed, and a code with none takes its parent's."""
    vocabulary = read_vocabulary(sources)
    targets = Targets(vocabulary, nodes)
    links = {}
    for code, references in vocabulary.references.items():
        if found := {node for each in references for node in targets.of_term(each.term).values()}:
            links[code] = tuple(Link(node, "plain") for node in sorted(found))
    return CodeBook(links)


def reach(book: CodeBook, stays: list[list[str]], nodes: list[Node]) -> tuple[float, int, int]:
    """The share of entries with a link; and the nodes and the diseases that enough stays reach."""
    entries = Counter(code for stay in stays for code in stay)
    nodes_of = {code: book.nodes_of(code) for code in entries}
    stays_of = Counter(node for stay in stays for node in {node for code in stay for node in nodes_of[code]})
    reached = [node for node in nodes if stays_of[node.id] >= MIN_STAYS]
    share = sum(count for code, count in entries.items() if nodes_of[code]) / entries.total()
    return share, len(reached), sum(node.type == DISEASE for node in reached)


def draw_by_frequency(book: CodeBook, stays: list[list[str]]) -> list[Pair]:
    entries = Counter(code for stay in stays for code in stay)
    pairs = [(code, node) for code in sorted(entries) for node in book.nodes_of(code)]
    return random.Random(SEED).choices(pairs, [entries[code] for code, _ in pairs], k=300)


def draw_from_icd10(book: CodeBook) -> list[Pair]:
    """Evenly, from chapters A to R: the injury chapter's many codes say the same few things."""
    codes = (code for code in sorted(book.descriptions) if f"{ICD10CM}:A" <= code < f"{ICD10CM}:S")
    return random.Random(SEED).sample([(code, node) for code in codes for node in book.nodes_of(code)], 100)


def read_labels() -> dict[Pair, str]:
    rows = (line.split("\t") for line in LABELS.read_text().splitlines() if not line.startswith("#"))
    return {(code, node): verdict for code, node, verdict in rows}


def print_routes(book: CodeBook, stays: list[list[str]]) -> None:
    entries = Counter(code for stay in stays for code in stay)
    routes: Counter[str] = Counter()
    for code, count in entries.items():
        for link in book.links_of(code):
            routes[link.route.partition(">")[0]] += count
    print("Links of entries, by first step:")
    for route, count in routes.most_common():
        print(f"  {route}: {count / routes.total():.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the built-in mapping.")
    parser.add_argument("--list", action="store_true", help="print every drawn link, not only doubtful ones")
    lists_all, sources = parser.parse_args().list, Environment().sources
    nodes = hetionet_nodes(sources)
    print_icd(sources, nodes, lists_all)
    print_samples(sources, nodes, lists_all)


def print_icd(sources: Path, nodes: list[Node], lists_all: bool) -> None:
    stays, book = nhds_stays(sources), Conditions(sources, nodes).modifications()

    print(f"{len(book.links):,} codes listed; {len(stays):,} stays, {sum(map(len, stays)):,} entries")
    for title, each in (("Built-in", book), ("Plain routes", plain_codebook(sources, nodes))):
        share, reached, diseases = reach(each, stays, nodes)
        print(f"{title}: {share:.1%} of entries; {reached} nodes, {diseases} diseases in {MIN_STAYS}+ stays")
    print_routes(book, stays)
    for system in (ICD9CM, ICD10CM):
        linked = {node for code in book.links if system_of(code) == system for node in book.nodes_of(code)}
        missing = [node.name for node in nodes if node.type == DISEASE and node.id not in linked]
        print(f"{len(missing)} diseases have no {system} code: {'; '.join(sorted(missing))}")

    labels, by_id = read_labels(), {node.id: node for node in nodes}
    draws = {"NHDS, by frequency": draw_by_frequency(book, stays), "ICD-10-CM, evenly": draw_from_icd10(book)}
    for title, draw in draws.items():
        verdicts = Counter(labels.get(pair, "unlabelled") for pair in draw)
        print(f"{title}: {len(draw)} links, {len(set(draw))} distinct, model-labelled {dict(verdicts)}")
        for (code, node), count in sorted(Counter(draw).items()):
            verdict = labels.get((code, node), "unlabelled")
            if lists_all or verdict != "right":
                print(
                    f"  {verdict}",
                    count,
                    code,
                    book.descriptions.get(code, ""),
                    node,
                    by_id[node].name,
                    sep="\t",
                )


if __name__ == "__main__":
    main()
