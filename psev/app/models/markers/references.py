"""Ranges and genes for every test in the records. A run keeps them, so that a later study reads no outside file."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from psev.app.models.inputs import BuildInputs
from psev.app.storage import files
from psev.app.storage.layout import GWAS_FILE
from psev.app.storage.run import Run
from psev.loaders.markers.genes import GeneLink, Test, gwas_genes, hpo_genes, omim_genes
from psev.loaders.markers.ranges import Range, read_ranges
from psev.loaders.tables import Reader, connect

# Private, since they name rare codes, and OMIM may not be passed on.
_FILE = Path("private", "markers.json")


@dataclass(frozen=True)
class References:
    ranges: list[Range]
    genes: dict[str, dict[str, list[str]]]
    """By code and then by gene, the sources that link them."""
    symbols: dict[str, str]

    @classmethod
    def of(cls, run: Run) -> "References":
        def read(path: Path) -> "References":
            stored = files.read_json(path)
            return cls([Range(*each) for each in stored["ranges"]], stored["genes"], stored["symbols"])

        return run.private(_FILE, read)


def write_references(inputs: BuildInputs) -> list[str]:
    """Returns what was left out of the user's files."""
    settings, graph, book = inputs.settings, inputs.run.graph, inputs.codes.whole
    tests, links = {}, []
    for code in sorted({kind.code for kind in inputs.run.records.kinds if kind.outcome}):
        nodes = [graph.label(graph.position[link.node]) for link in book.links_of(code) if link.node in graph.position]
        tests[code] = Test(book.descriptions.get(code, ""), [name for _, name, type in nodes if type != "Gene"])
        links += [GeneLink(code, id, name, "mapping") for id, name, type in nodes if type == "Gene"]
    if tests and (associations := inputs.snapshot.folder / GWAS_FILE).exists():
        links += gwas_genes(files.read_table(associations), tests)
    with connect(inputs.scratch) as db:
        if tests:
            links += hpo_genes(Reader(db, inputs.scratch), settings.sources_folder, tests)
        reader = Reader(db, inputs.scratch)
        ranges = read_ranges(reader, settings.markers.ranges) if settings.markers.ranges else []
        links += omim_genes(reader, settings.markers.omim, tests) if settings.markers.omim else []

    genes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    symbols = {}
    for code, gene, symbol, source in sorted(set(links)):
        genes[code][gene] = sorted({*genes[code][gene], source})
        symbols[gene] = graph.names[graph.position[gene]] if gene in graph.position else symbol
    listed = {each.code for each in ranges}
    # A local code that the table does not list takes the ranges of its LOINC test.
    stands_for = {code: test for code, test in book.local_tests.items() if code in tests and code not in listed}
    taken = [each._replace(code=code) for code, test in stands_for.items() for each in ranges if each.code == test]
    files.write_json(inputs.run.folder / _FILE, vars(References(ranges + taken, genes, symbols)))
    notes = [f"{each.path.name}: left out {each.count:,} {each.what}." for each in reader.left_out]
    used = {*tests, *stands_for.values()}
    if unknown := sum(each.code not in used for each in ranges):
        notes.append(f"{unknown:,} of the {len(ranges):,} ranges under [markers] are for codes that no record has.")
    return notes
