"""Settings that suit an extract, from a look at its files."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from psev.core.codes import DRUG_NAME, ICD9CM, ICD10CM, LOINC, NDC, RXNORM, SNOMED, system_of
from psev.core.errors import InputError
from psev.core.identifiers import fold
from psev.loaders.ehr import FORMATS
from psev.loaders.ehr.folders import TABLE_ENDINGS, Folder
from psev.loaders.ehr.headers import HEADERS
from psev.loaders.ehr.spelling import EITHER_ICD, FORMS, is_snomed, readings
from psev.loaders.tables import Reader, Table, named

MAX_TABLES = 200
_MOST_NOTES = 2
_CODES_LOOKED_AT = 5000
_NUMBERED_CODE = re.compile(r"((?:icd|dx|diag|code)[a-z_ .]*?(?:(?:9|10)[a-z_ .]+)?)(\d+)", re.IGNORECASE)
_OF_OTHER_THINGS = re.compile(
    "encounter|procedure|immuni[sz]ation|careplan|device|supplies|imaging|allerg|claims_trans|^d_", re.IGNORECASE
)
_OF_DRUGS = re.compile("medic|drug|prescri|rx|pharm", re.IGNORECASE)
_NAMED_SYSTEMS = {"icd9": ICD9CM, "icd10": ICD10CM, "loinc": LOINC, "snomed": SNOMED, "rxnorm": RXNORM, "ndc": NDC}
_is_known = named(*(name for names in HEADERS.values() for name in names))


@dataclass
class Proposal:
    """One [[ehr]] entry."""

    format: str
    path: Path
    system: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    people: Path | None = None
    doubts: list[str] = field(default_factory=list)


def propose(reader: Reader, path: Path) -> tuple[list[Proposal], list[str]]:
    """The entries, and a note on each table that gets none."""
    folder = Folder(path)
    formats = [name for name, format in FORMATS.items() if format.recognises and format.recognises(folder)]
    if formats:
        doubts = [f"It also has files that look like {other}. Each extract needs its own folder." for other in formats]
        return [Proposal(formats[0], path, doubts=[*doubts[1:], *FORMATS[formats[0]].doubts(folder)])], []

    files = [path] if path.is_file() else folder.ending_in(*TABLE_ENDINGS)
    if len(files) > MAX_TABLES:
        raise InputError.at(path, f"it holds over {MAX_TABLES} tables.", "Name the extract's own folder, or one table.")
    proposals, people, notes = [], [], []
    for file in files:
        if file != path and _OF_OTHER_THINGS.search(file.name):
            notes.append(f"Passed over {file.name}: by its name it holds no diagnoses, drugs or lab results.")
            continue
        try:
            table = reader.open(file, lambda cell: _is_known(cell) or bool(_NUMBERED_CODE.fullmatch(cell)))
            found = {name: at for name, headers in HEADERS.items() if (at := table.find(*headers)) is not None}
            is_of_people = "person" in found and found.keys() & {"birth", "sex", "age"}
            if file != path and is_of_people and "code" not in found and not _numbered_columns(table):
                people.append(file)
            else:
                proposals.append(_for_table(table, found))
        except InputError as error:
            if len(files) == 1:
                raise
            notes.append(f"Passed over {error.cause}")
    if not proposals:
        remedy = (
            f"psev reads {', '.join(FORMATS)}. A table needs a column of people and one of codes, and a name that "
            f"ends in .{', .'.join(TABLE_ENDINGS)}. OMOP's and MIMIC's need their own names, as person.csv."
        )
        raise InputError.at(path, " ".join(["it holds no extract that psev recognises.", *notes[:_MOST_NOTES]]), remedy)
    for proposal in proposals:
        proposal.people = next(iter(people), None)
    notes += [f"Passed over {file.name}: age and sex come from {people[0].name}." for file in people[1:]]
    return proposals, notes


def _numbered_columns(table: Table) -> list[int]:
    """The longest series such as dx1, dx2, dx3."""
    stems = {at: match[1].lower() for at, name in enumerate(table.header) if (match := _NUMBERED_CODE.fullmatch(name))}
    longest = [stem for stem, _ in Counter(stems.values()).most_common(1)]
    series = [at for at, stem in stems.items() if stem in longest]
    are_revisions = {fold(table.header[at]) for at in series} == {"icd9", "icd10"}
    return series if len(series) > 1 and not are_revisions else []


def _for_table(table: Table, found: dict[str, int]) -> Proposal:
    series = _numbered_columns(table)
    proposal = Proposal("wide" if series else "long", table.path)
    if "person" not in found:
        _guess(
            table, found, proposal, "person", r"(.*(patient|person|subject|member)|pat|pt).*(id|no|nr|num|number|key)"
        )
    if not series and "code" not in found:
        _guess(table, found, proposal, "code", r"(?!.*(zip|post)).*(icd|diag|dx|loinc|snomed|rxnorm|ndc|code).*")
    for name in ("person", "code"):
        could_be = named(*HEADERS[name])
        others = [header for at, header in enumerate(table.header) if could_be(header) and at not in found.values()]
        if others and not (series and name == "code"):
            proposal.doubts.append(f"The {name} is read from '{table.header[found[name]]}', and not '{others[0]}'.")
    if fold(table.header[found["person"]]) == "id":
        proposal.doubts.append("'id' is taken for the person. If it numbers the rows, each row counts as one patient.")

    proposal.columns = {name: table.header[at] for name, at in found.items() if fold(table.header[at]) != fold(name)}
    if series:
        stem = re.sub(r"\d+$", "", table.header[series[0]])
        proposal.columns["code"] = re.escape(stem) + r"\d+"
    if "system" not in found:
        _propose_system(table, series or [found["code"]], proposal)
    return proposal


def _guess(table: Table, found: dict[str, int], proposal: Proposal, name: str, pattern: str) -> None:
    for at, header in enumerate(table.header):
        if at not in found.values() and re.fullmatch(pattern, fold(header)):
            found[name] = at
            proposal.doubts.append(f"'{header}' is taken for the {name}, by its name alone.")
            return
    raise table.missing(name, f"Call the {name} column '{name}', or name it under `columns` in psev.toml.")


def _propose_system(table: Table, positions: list[int], proposal: Proposal) -> None:
    table.read({f"code_{at}": at for at in positions})
    cells = table.reader.db.execute(
        f"""SELECT code, count(*) FROM (SELECT unnest([*COLUMNS(*)]) AS code FROM {table.name})
        WHERE regexp_matches(code, '[[:alnum:]]{{2}}') AND lower(code) NOT IN ('na', 'null', 'nan', 'none')
        GROUP BY code ORDER BY 2 DESC, 1 LIMIT {_CODES_LOOKED_AT}"""
    ).fetchall()
    shares: Counter[str] = Counter()
    total = sum(rows for _, rows in cells)
    for code, rows in cells:
        shares.update(dict.fromkeys(_systems_fitting(code), rows / total))
    header = fold(table.header[positions[0]])
    of_drugs = _OF_DRUGS.search(f"{table.path.name} {header}")
    stated = next((system for word, system in _NAMED_SYSTEMS.items() if word in header), None)

    if shares["own"] > 0.99:
        return
    icd9, icd10 = shares[ICD9CM], shares[ICD10CM]
    if shares[EITHER_ICD] > 0.5 and not (of_drugs and icd10 == 0):
        if shares[EITHER_ICD] - max(icd9, icd10) > 0.01 or (icd9 == icd10 and not stated):
            proposal.system = EITHER_ICD
            proposal.doubts.append(
                "The codes do not show one ICD revision. Those that exist in both will be left out and counted, "
                "unless you set `system`, or name a column with the revision as `columns.system`."
            )
        else:
            proposal.system = stated if icd9 == icd10 else ICD9CM if icd9 > icd10 else ICD10CM
        if proposal.system == ICD10CM:
            proposal.doubts.append('The codes are read as the US ICD-10-CM. For the WHO\'s, set system = "ICD10WHO".')
    elif system := next((name for name in (LOINC, SNOMED, NDC) if shares[name] > 0.8), stated):
        proposal.system = system
    elif of_drugs and (system := next((name for name in (RXNORM, DRUG_NAME) if shares[name] > 0.8), None)):
        proposal.system = system
        proposal.doubts.append(f"The codes are taken for {system} by their form and the table's name alone.")
    else:
        proposal.system = "LOCAL"
        proposal.doubts.append("The codes fit no system that psev knows. Set `system`, or link them under [mapping].")


def _systems_fitting(code: str) -> list[str]:
    if readings(None, code):
        return ["own"]
    systems = [system for system, form in FORMS.items() if re.fullmatch(form, code)]
    icd = [system_of(curie) for curie in readings(EITHER_ICD, code)]
    return [*systems, *icd, *[EITHER_ICD] * bool(icd), *[SNOMED] * is_snomed(code)]
