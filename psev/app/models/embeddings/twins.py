"""Finds each code's twins among the common codes of the records' other systems."""

from collections.abc import Iterator

import numpy as np

from psev.core.arrays import Ints
from psev.core.codebook import CodeBook
from psev.core.codes import ICD9CM, ICD10CM, ICD10WHO, ICD_SYSTEMS, nearest_listed, system_of
from psev.engine.embeddings.twins import Twins
from psev.engine.sparse import incidence
from psev.loaders.mapping.icd.catalog import read_catalog
from psev.loaders.mapping.icd.who import as_modification


def find_twins(codes: list[str], stays: Ints, book: CodeBook) -> Twins:
    """Where ICD gives a code no twin in a system, it takes that system's commonest code with the same nodes."""
    systems, system = np.unique([system_of(code) for code in codes], return_inverse=True)
    twins: dict[str, set[str]] = {code: set() for code in codes}
    for code, twin in _by_icd(codes):
        twins[code].add(twin)
        twins[twin].add(code)

    nodes = {code: frozenset(book.nodes_of(code)) for code in codes}
    commonest = {(system_of(codes[at]), nodes[codes[at]]): codes[at] for at in np.argsort(stays, kind="stable")}
    lacking = {code: set(systems) - set(map(system_of, (code, *twins[code]))) for code in codes if nodes[code]}
    for code, others in lacking.items():
        twins[code] |= {commonest[other, nodes[code]] for other in others if (other, nodes[code]) in commonest}
    pairs = incidence(list(twins.values()), codes)
    return Twins((pairs + pairs.T).sign().tocsr(), system * bool(pairs.nnz))


def _by_icd(codes: list[str]) -> Iterator[tuple[str, str]]:
    """By spelling within ICD-10, and by the GEMs across revisions. A parent stands in for a code that is missing."""
    common, systems = set(codes), set(map(system_of, codes)) & set(ICD_SYSTEMS)
    translations = read_catalog({}).translations if ICD9CM in systems and len(systems) > 1 else {}
    for code in codes:
        spelled = as_modification(code)
        forms = [spelled, *translations.get(nearest_listed(spelled, translations) or "", ())]
        for form in forms + [form.replace(f"{ICD10CM}:", f"{ICD10WHO}:", 1) for form in forms]:
            if system_of(form) != system_of(code) and (twin := nearest_listed(form, common)):
                yield code, twin
