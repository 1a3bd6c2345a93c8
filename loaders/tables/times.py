"""Dates and times as people write them."""

from psev.loaders.tables.table import Table

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ":%H:%M:%S")
_UNAMBIGUOUS = (
    *("%d.%m.%y", "%d.%m.%Y", "%Y.%m.%d", "%d-%b-%y", "%d-%b-%Y", "%d%b%Y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
_DAY_FIRST = ("%d/%m/%y", "%d/%m/%Y", "%d-%m-%y", "%d-%m-%Y")
_MONTH_FIRST = tuple(date.replace("%d", "%_").replace("%m", "%d").replace("%_", "%m") for date in _DAY_FIRST)


def _parse(dates: tuple[str, ...]) -> str:
    return f"try_strptime(text, {[date + clock for date in dates for clock in _CLOCKS]})"


def _plain(cell: str) -> str:
    """Most cells are in one of two ISO spellings, and need no table."""
    is_iso = f"{cell} LIKE '____-__-__' OR {cell} LIKE '____-__-__ __:__:__'"
    return f"CASE WHEN {is_iso} THEN try_cast({cell} AS TIMESTAMP) END"


def time_sql(column: str, texts: str = "time_texts") -> str:
    """The time in a column of `cell`, once that is joined to the texts of `read_times`."""
    return f"coalesce({_plain(f'cell.{column}')}, {texts}.time)"


def read_times(table: Table, rows: str, day_first: bool | None, *columns: str) -> None:
    """Make the DuckDB table `time_texts`: each other `text` of these columns with its `time`, in UTC."""
    db = table.reader.db
    texts = (f"SELECT {name} FROM {table.name} WHERE {_plain(name)} IS NULL AND {name} IS NOT NULL" for name in columns)
    db.execute(
        f"""CREATE OR REPLACE TABLE time_texts AS SELECT DISTINCT text, NULL::TIMESTAMP AS time
        FROM ({" UNION ALL ".join(["SELECT NULL::VARCHAR AS text", *texts])}) WHERE filled(text) IS NOT NULL"""
    )
    if not table.reader.one("SELECT count(*) FROM time_texts")[0]:
        return

    def among(texts: str) -> str:
        tests = (f"{name} IN (SELECT text FROM time_texts WHERE {texts})" for name in columns)
        return f"{rows} AND ({' OR '.join(tests)})"

    db.execute(
        rf"""
        UPDATE time_texts SET time = CASE
            WHEN regexp_matches(text, '^\d{{4}}[-/]\d\d?[-/]') THEN try_cast(text AS TIMESTAMPTZ)::TIMESTAMP
            WHEN regexp_full_match(text, '\d{{4}}(-\d\d)?') THEN try_strptime(text, ['%Y', '%Y-%m'])
            WHEN regexp_full_match(text, '\d{{5}}(\.\d+)?')  -- a spreadsheet's count of days
                THEN TIMESTAMP '1899-12-30' + to_seconds(round(text::DOUBLE * 86400))
            WHEN regexp_full_match(text, '\d{{8}}(\d{{6}})?') THEN try_strptime(text, ['%Y%m%d', '%Y%m%d%H%M%S'])
            WHEN regexp_full_match(text, '\d{{9,10}}') THEN epoch_ms(text::BIGINT * 1000)
            WHEN regexp_full_match(text, '\d{{12,13}}') THEN epoch_ms(text::BIGINT)
            ELSE {_parse(_UNAMBIGUOUS)} END
        """
    )
    by_day, by_month = _parse(_DAY_FIRST), _parse(_MONTH_FIRST)
    only_day, only_month, differ = table.reader.one(
        f"""SELECT bool_or(month IS NULL AND day IS NOT NULL), bool_or(day IS NULL AND month IS NOT NULL),
            bool_or(day != month)
        FROM (SELECT {by_day} AS day, {by_month} AS month FROM time_texts WHERE time IS NULL)"""
    )
    if day_first is None and only_day == only_month and (differ or only_day):
        table.refuse(
            among(f"time IS NULL AND {by_day} IS DISTINCT FROM {by_month}"),
            "the dates do not show whether the day or the month comes first.",
            "Add day_first = true or day_first = false under [[ehr]] in psev.toml.",
        )
    chosen = by_day if (only_day if day_first is None else day_first) else by_month
    db.execute(f"UPDATE time_texts SET time = {chosen} WHERE time IS NULL")
    table.report(among("time IS NULL"), "dates that cannot be read (their rows are kept)")
