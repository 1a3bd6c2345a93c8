"""The Catalog's gene symbols to Gene nodes."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa

from psev.core.graph import Node
from psev.loaders.tables import Reader

# A hyphen without spaces is part of a symbol, as in HLA-DRB1.
_SEPARATOR = re.compile(r"[,;]|\s[-x]\s")
_NO_GENE = {"", "NR", "NA", "-", "INTERGENIC", "NO MAPPED GENES"}
_MONTH = "(MAR|SEP|OCT|NOV|DEC|APR|FEB)"
_DATE = re.compile(rf"\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d?|\d+([-/.])\d\d?\4\d+( [\d:]+)?|\d{{5}}", re.IGNORECASE)
_MOST_NAMED = 20
_SCHEMA = pa.schema({"locus": pa.int64(), "gene": pa.string(), "gene_from": pa.string()})

# A synonym counts only if one gene has it and none has it as its symbol.
_IDS = """
    WITH wanted AS (
        SELECT upper(symbol) AS symbol, id, type FROM {0} WHERE upper(symbol) IN (SELECT unnest(split($1, ','))))
    SELECT known.symbol, 'NCBIGene:' || id, upper(own.symbol) FROM (
        SELECT symbol, coalesce(min(id) FILTER (type = 'symbol'), if(min(id) = max(id), min(id), NULL)) AS id
        FROM wanted GROUP BY symbol) AS known
    JOIN {0} AS own USING (id) WHERE own.type = 'symbol'"""


def symbols_in(cell: str | None) -> list[str]:
    symbols = (part.strip() for part in _SEPARATOR.split((cell or "").replace("\N{EN DASH}", "-")))
    return [symbol for symbol in symbols if symbol.upper() not in _NO_GENE]


def link_genes(reader: Reader, vocabulary: str, nodes: Sequence[Node]) -> list[str]:
    """Makes the DuckDB table `gwas_genes`, with the genes of each locus in `gwas_hits`. Returns notes.

    They are those that the Catalog maps the variant to or, if the graph has none of these, the authors' own.
    `vocabulary` is the DuckDB table of gene symbols.
    """
    cells = reader.db.execute("SELECT DISTINCT locus, mapped, reported FROM gwas_hits").fetchall()
    loci = [(locus, symbols_in(mapped), symbols_in(reported)) for locus, mapped, reported in cells]
    symbols = {symbol for _, mapped, reported in loci for symbol in (*mapped, *reported)}
    dates = set(filter(_DATE.fullmatch, symbols))
    gene_of = _genes_by_symbol(reader, vocabulary, nodes, symbols - dates)

    rows = []
    unknown: set[str] = set()
    for locus, mapped, reported in loci:
        for origin, given in (("mapped", mapped), ("reported", reported)):
            unknown.update(symbol for symbol in given if symbol not in gene_of)
            if genes := {gene_of[symbol] for symbol in given if symbol in gene_of}:
                rows += [{"locus": locus, "gene": gene, "gene_from": origin} for gene in genes]
                break
    reader.db.register("gwas_genes", pa.Table.from_pylist(rows, _SCHEMA))

    notes = []
    if dates:
        notes.append(
            f"left out gene symbols that a spreadsheet turned into dates: {_listed(dates, _MOST_NAMED)}. "
            "Write the symbols again, or use the file as it was downloaded."
        )
    if unknown := unknown - dates:
        notes.append(f"left out {len(unknown):,} gene symbols that are no Gene node: {_listed(unknown, 3)}.")
    return notes


def _genes_by_symbol(reader: Reader, vocabulary: str, nodes: Sequence[Node], symbols: set[str]) -> dict[str, str]:
    # Where genes of several species share a name, a human one comes last and so is kept.
    genes = sorted((node for node in nodes if node.type == "Gene"), key=_is_human)
    known = {node.name.upper(): node.id for node in genes} | {node.id: node.id for node in genes}
    query = _IDS.format(vocabulary)
    unnamed = ",".join({symbol.upper() for symbol in symbols} - known.keys())
    for symbol, id, own_symbol in reader.db.execute(query, [unnamed]).fetchall():
        if gene := known.get(id) or known.get(own_symbol):
            known[symbol] = gene
    return {symbol: known[symbol.upper()] for symbol in symbols if symbol.upper() in known}


def _is_human(node: Node) -> tuple[bool, bool]:
    return node.id.startswith(("HGNC:", "NCBIGene:")), node.name.isupper()


def _listed(symbols: Iterable[str], most: int) -> str:
    ordered = sorted(symbols)
    return ", ".join(ordered[:most]) + (" and others" if len(ordered) > most else "")
