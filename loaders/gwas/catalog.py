"""The Catalog's associations, in the layout of 2015 or the current one."""

import math
from pathlib import Path

from psev.core.errors import with_remedy
from psev.loaders.tables import Reader, Table, read_table
from psev.loaders.tables.times import read_times, time_sql

_REQUIRED = {
    "paper": "PUBMEDID",
    "trait": "DISEASE/TRAIT",
    "mapped": "MAPPED_GENE",
    "p": "P-VALUE",
    "terms": "MAPPED_TRAIT_URI",
}
_OPTIONAL = {
    "time": "DATE",
    "accession": "STUDY ACCESSION",
    "names": "MAPPED_TRAIT",
    "reported": "REPORTED GENE(S)",
    "variant": "SNPS",
    "risk_allele": "STRONGEST SNP-RISK ALLELE",
    "stated_log": "PVALUE_MLOG",
    "qualifier": "P-VALUE (TEXT)",
    "effect": "OR or BETA",
    "chromosome": "CHR_ID",
    "position": "CHR_POS",
    "interval": "95% CI (TEXT)",
}

# The exponent is read apart from the mantissa, because 3E-1255 is 0 as a float.
_MACROS = """
    CREATE OR REPLACE MACRO gwas_number(text) AS try_cast(replace(text, ',', '.') AS DOUBLE);
    CREATE OR REPLACE MACRO gwas_log(parts, stated) AS CASE
        WHEN gwas_number(parts[1]) > 0 AND len(parts) <= 2
            THEN 0 - log10(gwas_number(parts[1])) - if(len(parts) = 1, 0, try_cast(parts[2] AS INTEGER))
        WHEN parts IS NULL OR gwas_number(parts[1]) = 0 THEN gwas_number(stated) END"""
# A beta comes with a word for its sign. A number without one is an odds ratio.
_DIRECTION = """CASE
    WHEN "interval" ILIKE '%increase%' THEN 'increase' WHEN "interval" ILIKE '%decrease%' THEN 'decrease'
    WHEN "interval" ILIKE '%unit%' THEN 'unknown'
    WHEN gwas_number(effect) > 1 THEN 'increase' WHEN gwas_number(effect) < 1 THEN 'decrease' ELSE 'unknown' END"""
_IS_USABLE = "coalesce(isfinite(strength) AND strength >= 0, false)"
_ROUNDING = 1e-9


def read_catalog(reader: Reader, path: Path, p: float) -> Table:
    """Every row, with its `strength`, and its date in `time_texts`. Reports those that cannot be used at `p`."""
    db = reader.db
    table = read_table(reader, path, _REQUIRED, _OPTIONAL, quotes="spaces")
    db.execute(_MACROS)
    db.execute(f"ALTER TABLE {table.name} ADD COLUMN strength DOUBLE")
    db.execute(f"UPDATE {table.name} SET strength = gwas_log(string_split(upper(p), 'E'), stated_log)")
    if not table.count_where(_IS_USABLE)[0]:
        raise table.error("no row has a p-value.", "Write them in the column P-VALUE, as in 3E-12.")
    table.report(f"coalesce(paper, trait, p) IS NOT NULL AND NOT {_IS_USABLE}", "rows without a usable p-value")
    table.report(f"{_at_most(p)} AND (paper IS NULL OR trait IS NULL)", "rows without a study or a trait")
    with with_remedy("Write the column DATE as 2014-07-23."):
        read_times(table, "true", None, "time")
    return table


def _at_most(p: float) -> str:
    return f"{_IS_USABLE} AND strength >= {-math.log10(p) - _ROUNDING}"


def choose_hits(table: Table, p: float) -> None:
    """Makes the DuckDB table `gwas_hits`, of the Catalog's rows at or below `p`.

    Rows with the same `analysis` are of one trait in one study. Rows with the same `locus` name the same genes.
    """
    table.reader.db.execute(
        rf"""CREATE OR REPLACE TABLE gwas_hits AS
        SELECT dense_rank() OVER (ORDER BY paper, accession, trait, qualifier) AS analysis,
            dense_rank() OVER (ORDER BY mapped, reported) AS locus,
            'PMID:' || regexp_replace(paper, '^(?i:PMID:)|[.,]0$|[.,\pZ]', '', 'g') AS study,
            {time_sql("time")}::DATE AS date,
            round(strength, 4) AS neg_log10_p, {_DIRECTION} AS direction,
            accession, trait, qualifier, terms, names, mapped, reported, variant, risk_allele
        FROM {table.name} AS cell LEFT JOIN time_texts ON text = cell.time
        WHERE {_at_most(p)} AND paper IS NOT NULL AND trait IS NOT NULL"""
    )
