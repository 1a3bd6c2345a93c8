"""Disease Ontology, Mondo and HPO: their terms, and the ICD and SNOMED CT codes that they cite."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psev.core.codes import ICD9CM, ICD10CM, SNOMED, code_curie
from psev.loaders.mapping import files
from psev.loaders.mapping.files import read_columns, read_text, unusable

DISEASE_ONTOLOGY, MONDO, HPO = "disease-ontology", "mondo", "hpo"

# The HPO tables spell out ranges of codes, so that `Neoplasm` has a thousand rows.
_MOST_CODES_OF_A_CUI = 50
# Mode of inheritance, clinical modifier, frequency.
_HPO_QUALIFIER_ROOTS = ("HP:0000005", "HP:0012823", "HP:0040279")
_HPO_LINE = re.compile(
    r'^(?:id: (HP:\d+)|name: (.+)|synonym: "(.+)" EXACT|xref: (UMLS|MSH|SNOMEDCT_US):(\w+))', re.MULTILINE
)


class Reference(NamedTuple):
    term: str
    route: str
    is_exact: bool
    """The source says that code and term mean the same, and not only that the term is coded so."""


@dataclass
class Vocabulary:
    labels: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    equivalents: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The same concept in other vocabularies."""
    parents: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """In Disease Ontology."""
    references: dict[str, list[Reference]] = field(default_factory=lambda: defaultdict(list))
    """By ICD or SNOMED CT code."""
    titles: dict[str, str] = field(default_factory=dict)
    """By ICD code."""
    qualifiers: set[str] = field(default_factory=set)
    """HPO's terms that are no finding, such as `Late onset`."""


def read_vocabulary(sources: Path) -> Vocabulary:
    vocabulary = Vocabulary()
    _add_disease_ontology(vocabulary, sources)
    _add_mondo(vocabulary, sources)
    _add_hpo_terms(vocabulary, sources / files.HPO_TERMS)
    _add_hpo_references(vocabulary, sources)
    return vocabulary


def _add_disease_ontology(vocabulary: Vocabulary, sources: Path) -> None:
    terms = list(read_columns(sources / files.DO_TERMS, "id", "label", "subClassOf"))
    by_label = {label: term for term, label, _ in terms}
    for term, label, parent in terms:
        vocabulary.labels[term] = label
        if parent in by_label:
            vocabulary.parents[term].append(by_label[parent])
    for term, name, kind in read_columns(sources / files.DO_SYNONYMS, "doid", "name", "type"):
        if kind in ("name", "exact-synonym") and term in vocabulary.labels:
            vocabulary.synonyms[term].append(name)
    snomed = []
    for term, reference in read_columns(sources / files.DO_REFERENCES, "id", "xref"):
        system, _, text = reference.partition(":")
        if system in (ICD9CM, ICD10CM) and "-" not in text:
            vocabulary.references[code_curie(system, text)].append(Reference(term, DISEASE_ONTOLOGY, False))
        elif system.startswith("SNOMEDCT"):
            snomed.append((term, text))
    _add_snomed(vocabulary, snomed, DISEASE_ONTOLOGY)


def _add_snomed(vocabulary: Vocabulary, cited: list[tuple[str, str]], route: str) -> None:
    """Where a term cites several codes or shares one, some of them are wider or narrower than it."""
    pairs = dict.fromkeys(cited)
    uses = Counter(each for pair in pairs for each in pair)
    for term, text in pairs:
        vocabulary.references[f"{SNOMED}:{text}"].append(Reference(term, route, uses[term] == uses[text] == 1))


def _add_mondo(vocabulary: Vocabulary, sources: Path) -> None:
    for name in (files.MONDO_DOID, files.MONDO_UMLS, files.MONDO_MESH):
        for term, label, other in read_columns(sources / name, "subject_id", "subject_label", "object_id"):
            if not label.startswith("obsolete"):
                other = other.replace("mesh:", "MESH:")
                vocabulary.labels[term] = label
                vocabulary.equivalents[term].append(other)
                vocabulary.equivalents[other].append(term)
    for term, other, title in read_columns(sources / files.MONDO_ICD10, "subject_id", "object_id", "object_label"):
        code = code_curie(ICD10CM, other.partition(":")[2])
        vocabulary.references[code].append(Reference(term, MONDO, True))
        vocabulary.titles[code] = title
    for term, other in read_columns(sources / files.MONDO_ICD9, "subject_id", "object_id"):
        code = code_curie(ICD9CM, other.partition(":")[2])
        vocabulary.references[code].append(Reference(term, MONDO, False))
    for term, other in read_columns(sources / files.MONDO_SNOMED, "subject_id", "object_id"):
        vocabulary.references[f"{SNOMED}:{other.partition(':')[2]}"].insert(0, Reference(term, MONDO, True))


def _add_hpo_terms(vocabulary: Vocabulary, path: Path) -> None:
    term = ""
    snomed = []
    text = read_text(path).split("[Typedef]")[0]
    for identifier, label, synonym, prefix, other in _HPO_LINE.findall(text):
        if identifier:
            term = identifier
        elif label:
            vocabulary.labels[term] = label
        elif synonym:
            vocabulary.synonyms[term].append(synonym)
        elif prefix == "SNOMEDCT_US":
            snomed.append((term, other))
        else:
            vocabulary.equivalents[term].append(f"{'MESH' if prefix == 'MSH' else prefix}:{other}")
    if not term:
        raise unusable(path, "has no terms")
    _add_snomed(vocabulary, snomed, HPO)
    vocabulary.qualifiers = _below(_HPO_QUALIFIER_ROOTS, text)


def _below(roots: tuple[str, ...], obo: str) -> set[str]:
    children, term = defaultdict(list), ""
    for tag, identifier in re.findall(r"\n(id|is_a): (HP:\d+)", obo):
        if tag == "id":
            term = identifier
        else:
            children[identifier].append(term)
    found = list(roots)
    for term in found:
        found += children.pop(term, [])
    return set(found)


def _add_hpo_references(vocabulary: Vocabulary, sources: Path) -> None:
    for system, name, column in ((ICD9CM, files.HPO_ICD9, "ICD9"), (ICD10CM, files.HPO_ICD10, "ICD10")):
        rows = list(read_columns(sources / name, "CUI", f"{column}_code", f"{column}_label", "hpo_code"))
        codes_of_cui = Counter(row[0] for row in rows)
        for cui, text, title, term in rows:
            code = f"{system}:{text}"
            if title:
                vocabulary.titles.setdefault(code, title)
            if codes_of_cui[cui] <= _MOST_CODES_OF_A_CUI:
                vocabulary.references[code].append(Reference(term.replace("_", ":"), HPO, False))
                # UMLS also files ICD-10-CM's inclusion terms, which are narrower, under the code.
                if system == ICD9CM:
                    vocabulary.references[code].append(Reference(f"UMLS:{cui}", HPO, True))
