"""Lists that were made elsewhere: an OHDSI cohort table or any other of people, and gene sets."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from psev.core.errors import with_remedy
from psev.core.limits import MAX_PEOPLE
from psev.loaders.ehr.headers import HEADERS
from psev.loaders.tables import Reader, Table, connect, named
from psev.loaders.tables.times import read_times, time_sql

_GENE = ("gene", "genes", "symbol", "gene_symbol", "hgnc_symbol", "gene_name", "entrez", "entrez_id", "gene_id")
_BESIDE_PERSON = {
    "definition": ("cohort_definition_id", "cohort_id"),
    "time": ("cohort_start_date", "index_date", "index", *HEADERS["time"]),
}


def read_gene_list(path: Path) -> list[str]:
    with _listing(path, "gene", _GENE) as table:
        rows = table.reader.db.execute(f"SELECT identifier(gene) FROM {table.name} WHERE gene IS NOT NULL").fetchall()
    return [gene for (gene,) in rows if gene]


def read_cohort_table(path: Path, definition: int | None) -> tuple[list[str], list[date | None] | None, list[str]]:
    """The people, their index dates if it has any, and what was left out."""
    with _listing(path, "person", HEADERS["person"], **_BESIDE_PERSON) as table:
        reader, db = table.reader, table.reader.db
        held = db.execute(
            f"SELECT DISTINCT identifier(definition) FROM {table.name} WHERE person IS NOT NULL ORDER BY 1"
        ).fetchall()
        definitions = [each for (each,) in held if each]
        if (str(definition) not in definitions) if definition is not None else len(definitions) > 1:
            numbers = ", ".join(each for each in definitions[:20] if each.isdigit())
            raise table.error(f"its cohort_definition_id values are: {numbers or 'none'}.", "Give one of them as `id`.")
        rows = "true" if definition is None else f"identifier(definition) = '{definition:d}'"
        table.refuse(
            f"{rows} AND was_rounded(person)",
            "a person's id was rounded to scientific notation.",
            "Export the table again with that column as text.",
        )
        table.report(
            f"{rows} AND filled(person) IS NULL AND coalesce(time, definition) IS NOT NULL", "rows with no person"
        )
        with with_remedy("Write the dates as 2014-07-23."):
            read_times(table, rows, None, "time")
        found = db.execute(
            f"""SELECT identifier(person), {time_sql("time")}::DATE
            FROM {table.name} AS cell LEFT JOIN time_texts ON text = cell.time
            WHERE {rows} AND filled(person) IS NOT NULL LIMIT {MAX_PEOPLE + 1}"""
        ).fetchall()
        if len(found) > MAX_PEOPLE:
            raise table.error(f"it has over {MAX_PEOPLE:,} rows.", "Describe the cohort by its criteria.")
    dates = [when for _, when in found]
    notes = [f"{path.name} has {each.what}, first in row {each.first_row}." for each in reader.left_out]
    return [person for person, _ in found], dates if any(dates) else None, notes


@contextmanager
def _listing(path: Path, item: str, names: Sequence[str], **beside: Sequence[str]) -> Iterator[Table]:
    """A table with a column of one of the `names`; or a bare list, in one column or one row."""
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        reader = Reader(db, Path(scratch))
        with with_remedy("Check the path and the file."):
            table = reader.open(path, named(*names, *(name for each in beside.values() for name in each)))
        column = table.find(*names)
        others = {name: table.find(*each) for name, each in beside.items()}
        table.read({item: column or 0, **others}, may_be_empty=True)
        if column is None:
            first_line = list(filter(None, table.header))
            if len(first_line) > 1 and table.count_where(f"{item} IS NOT NULL")[0]:
                raise table.missing(item, f"Call the column `{item}`, or give a list with one on each line.")
            if table.text:
                db.execute(f"INSERT INTO {table.name} ({item}) SELECT unnest($1)", [first_line])
        yield table
