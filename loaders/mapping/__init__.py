"""EHR codes to graph nodes."""

from collections.abc import Sequence

from psev.core.codebook import CodeBook, CodeBooks
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.settings import Settings
from psev.loaders.ehr import Extract
from psev.loaders.mapping.checks import check_icd_codes, has_icd_codes
from psev.loaders.mapping.icd import VOCABULARY_FILES, icd_codebook
from psev.loaders.mapping.sssom import apply_sssom
from psev.loaders.tables import Reader

__all__ = ["VOCABULARY_FILES", "mapped_events", "read_codebooks"]


def read_codebooks(reader: Reader, settings: Settings, nodes: Sequence[Node], extracts: Sequence[Extract]) -> CodeBooks:
    builtin = CodeBook()
    vocabularies = [settings.sources_folder / name for name in VOCABULARY_FILES]
    can_do_without = not any(map(has_icd_codes, extracts)) and not all(path.exists() for path in vocabularies)
    if settings.mapping.builtin and not can_do_without:
        builtin = icd_codebook(settings.sources_folder, nodes)
        reader.paths += vocabularies
        for extract in extracts:
            check_icd_codes(extract, builtin)
    codebook = apply_sssom(reader, settings.mapping.files, nodes, builtin)

    unmapped = [extract for extract in extracts if not mapped_events(extract, codebook)]
    for extract in unmapped:
        # Beside other tables, one of measurements alone may well reach no node. One of diagnoses must.
        if has_icd_codes(extract) or len(unmapped) == len(extracts):
            raise InputError.at(
                extract.path,
                "none of its codes maps to a node of the graph.",
                "Check `system` and `columns.code` under [[ehr]] in psev.toml. The built-in mapping covers "
                "ICD9CM and ICD10CM; for other codes, name an SSSOM file in `files` under [mapping]. "
                "A lab result counts only if its `flag`, `low` or `high` shows it to be abnormal.",
            )
    return CodeBooks(codebook, CodeBook())


def mapped_events(extract: Extract, codebook: CodeBook) -> int:
    return sum(events for code, outcome, events in extract.tallies if codebook.nodes_of(code, outcome))
