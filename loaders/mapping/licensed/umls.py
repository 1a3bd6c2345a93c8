"""The UMLS Metathesaurus' MRCONSO.RRF, in which codes of one meaning share a CUI."""

from collections.abc import Collection
from pathlib import Path

from psev.core.codes import DRUGBANK, ICD9CM, ICD10CM, ICD10WHO, LOINC, RXNORM, SNOMED, UNII, domain_of
from psev.core.errors import InputError
from psev.loaders.mapping.licensed.leads import Lead, register_wanted, scanning
from psev.loaders.tables import Reader, literal_glob

_REMEDY = "Set `umls` under [mapping] to MRCONSO.RRF as UMLS ships it, or to its folder."
_COLUMNS = "cui lat ts lui stt sui ispref aui saui scui sdui sab tty source_code str srl suppress cvf trailing_bar"
_SYSTEMS = {
    "DRUGBANK": DRUGBANK,
    "HPO": "HP",
    "ICD10": ICD10WHO,
    "ICD10CM": ICD10CM,
    "ICD9CM": ICD9CM,
    "LNC": LOINC,
    "MSH": "MESH",
    "MTHSPL": UNII,
    "RXNORM": RXNORM,
    "SNOMEDCT_US": SNOMED,
}
# Entry terms are filed under a code but are often narrower than it, so only a code's own titles count.
_TITLES = (
    "PT",
    "HT",
    "FN",
    "OAP",
    "OAF",
    "MH",
    "NM",
    "LN",
    "LC",
    "SU",
    "IN",
    "PIN",
    "MIN",
    "SCD",
    "SBD",
    "GPCK",
    "BPCK",
)
_ATOMS = f"""(
    SELECT cui, str, tty, $2[sab] || ':' || replace(source_code, 'HP:', '') AS curie
    FROM read_csv($1, columns = $3, delim = '|', quote = '', escape = '', header = false, auto_detect = false,
        hive_partitioning = false)
    WHERE lat = 'ENG' AND tty IN {_TITLES} AND $2[sab] IS NOT NULL)"""


def umls_leads(reader: Reader, path: Path, codes: Collection[str]) -> list[tuple[str, Lead]]:
    path = path / "MRCONSO.RRF" if path.is_dir() else path
    register_wanted(reader, codes)
    systems = {"key": list(_SYSTEMS), "value": list(_SYSTEMS.values())}
    parameters = [literal_glob(path), systems, dict.fromkeys(_COLUMNS.split(), "VARCHAR")]
    with scanning(reader, path, _REMEDY):
        if not path.stat().st_size:
            raise InputError.at(path, "the file is empty.", _REMEDY)
        reader.db.execute(
            f"""CREATE OR REPLACE TEMP TABLE meant AS
            SELECT DISTINCT code, cui FROM {_ATOMS} JOIN wanted ON spelling = curie""",
            parameters,
        )
        # A fully specified name comes first, since it says whether the concept is a situation.
        rows = reader.db.execute(
            f"""SELECT code, cui, curie, first(str ORDER BY tty NOT IN ('FN', 'OAF'), str)
            FROM {_ATOMS} JOIN meant USING (cui) GROUP BY ALL ORDER BY ALL""",
            parameters,
        ).fetchall()
    leads = []
    for code, cui, other, name in rows:
        if other == code:
            leads.append((code, Lead("self", code, name, domain_of(code), "umls")))
            leads.append((code, Lead("same", f"UMLS:{cui}", "", domain_of(code), "umls")))
        else:
            leads.append((code, Lead("same", other, "", domain_of(code), "umls")))
    return leads
