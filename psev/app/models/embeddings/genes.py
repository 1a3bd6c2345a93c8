"""How GWAS genes reach codes: through a code's CCS or CCSR group, else through the diseases that it maps to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.app.models.inputs import BuildInputs
from psev.app.storage import files
from psev.app.storage.layout import GWAS_FILE
from psev.core.arrays import Ints
from psev.core.codes import ICD10CM, ICD10WHO, ICD_SYSTEMS, nearest_listed, system_of
from psev.core.errors import TooLittleDataError
from psev.engine.sparse import incidence


class GeneLinks(NamedTuple):
    groups: list[str]
    """Such as `CCS:108`, `CCSR:CIR019`, or a Disease node's id."""
    genes: list[str]
    code_groups: csr_array  # (codes, groups) ones
    group_genes: csr_array  # (groups, genes) ones

    @classmethod
    def of(cls, inputs: BuildInputs, codes: Sequence[str]) -> "GeneLinks":
        """With no GWAS Catalog there are no groups."""
        group_of, genes_of = _read(inputs.snapshot.folder)
        listed, book = sorted(group_of), inputs.codes.whole
        groups_of = [
            _icd_group(code, group_of, listed) or [node for node in book.nodes_of(code) if node in genes_of]
            for code in codes
        ]
        groups = sorted({group for each in groups_of for group in each})
        linked = [genes_of.get(group, set()) & inputs.run.graph.position.keys() for group in groups]
        genes = sorted(set().union(*linked))
        return cls(groups, genes, incidence(groups_of, groups), incidence(linked, genes))

    @property
    def code_genes(self) -> csr_array:
        """The matrix A: (codes, genes) ones."""
        return csr_array((self.code_groups @ self.group_genes).sign())

    @property
    def first_group(self) -> Ints:
        """(codes,) or -1."""
        starts = self.code_groups.indptr
        return np.where(np.diff(starts) > 0, np.append(self.code_groups.indices, -1)[starts[:-1]], -1)

    def require_genes(self, inputs: BuildInputs) -> None:
        if not (inputs.snapshot.folder / GWAS_FILE).exists():
            raise TooLittleDataError(
                "There are no GWAS genes, as no GWAS Catalog was loaded.",
                "If you want them, name one as `path` under [gwas] in psev.toml, and run `psev recompute`.",
            )
        if not self.genes:
            raise TooLittleDataError(
                "There are no GWAS genes for any common code, through its group or its diseases.",
                "Use a fuller Catalog, raise `p` under [gwas], or map the codes to diseases.",
            )


def _read(snapshot: Path) -> tuple[dict[str, str], dict[str, set[str]]]:
    """Each ICD code's group, and the genes of each group and disease."""

    def rows(table: str, *columns: str) -> Iterable[Any]:
        path = snapshot / f"{table}.parquet"
        return zip(*files.read_table(path).select(columns).to_pydict().values(), strict=True) if path.exists() else ()

    group_of: dict[str, str] = {}
    genes_of = defaultdict(set)
    # CCSR overrules the CCS group of an ICD-10-CM code's translation.
    for scheme in ("ccs", "ccsr"):
        group_of |= {code: f"{scheme.upper()}:{group}" for code, group in rows(f"{scheme}_codes", "code", scheme)}
        for group, gene in rows(f"{scheme}_genes", scheme, "gene"):
            genes_of[f"{scheme.upper()}:{group}"].add(gene)
    for diseases, gene in rows("gwas_associations", "diseases", "gene"):
        for disease in diseases:
            genes_of[disease].add(gene)
    return group_of, dict(genes_of)


def _icd_group(code: str, group_of: Mapping[str, str], listed: list[str]) -> list[str]:
    """A code that the tables lack takes its parent's group, else that of most codes under it."""
    if system_of(code) not in ICD_SYSTEMS:
        return []
    code = code.replace(ICD10WHO, ICD10CM)
    if known := nearest_listed(code, group_of):
        return [group_of[known]]
    under = listed[bisect_left(listed, code) : bisect_left(listed, code + "~")]
    return [mode(group_of[each] for each in under)] if under else []
