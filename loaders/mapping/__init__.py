"""EHR codes to graph nodes."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import or_
from pathlib import Path

from psev.core.codebook import CodeBook, CodeBooks
from psev.core.codes import Domain, domain_of
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.settings import MappingSettings, Settings
from psev.loaders.ehr import Extract
from psev.loaders.mapping.builtin import Builtin
from psev.loaders.mapping.checks import check_icd_codes, has_icd_codes
from psev.loaders.mapping.clues import Clues
from psev.loaders.mapping.files import VOCABULARY_FILES
from psev.loaders.mapping.licensed import read_leads
from psev.loaders.mapping.remedies import advice
from psev.loaders.mapping.sssom import read_sssom
from psev.loaders.sources import Need
from psev.loaders.tables import Reader

__all__ = ["VOCABULARY_FILES", "advice", "mapped_events", "mapping_needs", "read_codebooks"]

ReadBuiltin = Callable[[Path, Sequence[Node]], Builtin]


def mapping_needs(mapping: MappingSettings) -> list[Need]:
    """Refuses settings that contradict each other. Beside the user's own files, the need depends on the codes."""
    if (mapping.omop or mapping.umls) and not mapping.builtin:
        cause = "`omop` and `umls` under [mapping] add to the built-in mapping, which is turned off."
        raise InputError(cause, "Remove them, or `builtin = false`, from psev.toml.")
    why = "The built-in mapping is on, unless [mapping] has your own `files` and `builtin = false`."
    return [Need("vocabularies", VOCABULARY_FILES, why)] if mapping.builtin and not mapping.files else []


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Collections that find no garbage among a million new objects would take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def read_codebooks(
    reader: Reader,
    settings: Settings,
    nodes: Sequence[Node],
    extracts: Sequence[Extract],
    read_builtin: ReadBuiltin = Builtin,
) -> CodeBooks:
    domains = _domains(extracts)
    names = _joined(extract.names for extract in extracts)
    builtin = _builtin_if_used(reader, settings, nodes, extracts, read_builtin)
    standard = builtin.codebook if builtin else CodeBook()
    own = read_sssom(reader, settings.mapping.files, nodes, standard)
    public, private = own.over(standard), CodeBook()

    if builtin:
        aliases = _joined(extract.aliases for extract in extracts)
        wanted = {*domains, *(alias for code in domains for alias in aliases.get(code, ()))}
        folders = [extract.vocabulary for extract in extracts if extract.vocabulary]
        clues = Clues(builtin, public, names, aliases, read_leads(reader, settings.mapping, folders, wanted))
        for code, domain in domains.items():
            if (links := own.instead_of(code, clues.links_of(code, domain))) != public.links_of(code):
                private.links[code] = links
        names = {code: clues.names_of(code) for code in domains}
    # A description is shown, so one that few people's rows give will not do, however common its code.
    people = reduce(or_, (Counter(extract.people_with_name) for extract in extracts), Counter[str]())
    for code in domains.keys() - public.descriptions.keys():
        fit = (name for name in names.get(code, ()) if people.get(name, settings.min_patients) >= settings.min_patients)
        if description := next(fit, None):
            private.descriptions[code] = description
    _refuse_unmapped(extracts, public | private)
    return CodeBooks(public, private)


def mapped_events(extract: Extract, codebook: CodeBook) -> int:
    return sum(events for code, outcome, events in extract.tallies if codebook.nodes_of(code, outcome))


def _builtin_if_used(
    reader: Reader, settings: Settings, nodes: Sequence[Node], extracts: Sequence[Extract], read: ReadBuiltin
) -> Builtin | None:
    mapping, paths = settings.mapping, [settings.sources_folder / name for name in VOCABULARY_FILES]
    if not mapping.builtin:
        return None
    has_known_codes = any(domain_of(tally.code) != "other" for extract in extracts for tally in extract.tallies)
    is_needed = any(map(has_icd_codes, extracts)) or (has_known_codes and not mapping.files)
    if not (is_needed or mapping.omop or mapping.umls or all(path.exists() for path in paths)):
        return None
    builtin = read(settings.sources_folder, nodes)
    reader.paths += paths
    for extract in extracts:
        check_icd_codes(extract, builtin.codebook)
    return builtin


def _domains(extracts: Sequence[Extract]) -> dict[str, Domain]:
    """Of each code. One that is sometimes given with a result is a lab test."""
    tallies = sorted((tally.code, tally.outcome) for extract in extracts for tally in extract.tallies)
    return {code: domain_of(code, outcome) for code, outcome in tallies}


def _joined(tables: Iterable[Mapping[str, Sequence[str]]]) -> dict[str, list[str]]:
    joined: dict[str, list[str]] = {}
    for table in tables:
        for code, values in table.items():
            joined.setdefault(code, []).extend(values)
    return joined


def _refuse_unmapped(extracts: Sequence[Extract], codebook: CodeBook) -> None:
    unmapped = [extract for extract in extracts if not mapped_events(extract, codebook)]
    for extract in unmapped:
        # Beside other tables, one of measurements alone may well reach no node. One of diagnoses must.
        if has_icd_codes(extract) or len(unmapped) == len(extracts):
            raise InputError.at(
                extract.path,
                "none of its codes maps to a node of the graph.",
                "Check `system` and `columns.code` under [[ehr]] in psev.toml. The built-in mapping covers ICD9CM, "
                "ICD10CM, ICD10WHO, SNOMED, RXNORM, NDC, UNII, DRUGBANK, DRUG (names) and LOINC; for other codes, "
                "name an SSSOM file in `files`, or an OMOP vocabulary in `omop`, under [mapping]. "
                "A lab result counts only if its `flag`, `low` or `high` shows it to be abnormal.",
            )
