"""Dates and times as people write them."""

from psev.loaders.tables import Table

_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ":%H:%M:%S")
_UNAMBIGUOUS = (
    *("%d.%m.%y", "%d.%m.%Y", "%Y.%m.%d", "%d-%b-%y", "%d-%b-%Y", "%d%b%Y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)
_DAY_FIRST = ("%d/%m/%y", "%d/%m/%Y", "%d-%m-%y", "%d-%m-%Y")
_MONTH_FIRST = tuple(date.replace("%d", "%_").replace("%m", "%d").replace("%_", "%m") for date in _DAY_FIRST)


def _parse(dates: tuple[str, ...]) -> str:
    return f"try_strptime(text, {[date + clock for date in dates for clock in _CLOCKS]})"


def read_times(table: Table, rows: str, day_first: bool | None) -> None:
    """Make the DuckDB table `times`: each `text` of the time column with its `time`, in UTC."""
    db = table.reader.db
    db.execute(
        rf"""
        CREATE OR REPLACE TABLE times AS
        SELECT text, CASE
            WHEN regexp_matches(text, '^\d{{4}}[-/]\d\d?[-/]') THEN try_cast(text AS TIMESTAMPTZ)::TIMESTAMP
            WHEN regexp_full_match(text, '\d{{4}}(-\d\d)?') THEN try_strptime(text, ['%Y', '%Y-%m'])
            WHEN regexp_full_match(text, '\d{{5}}(\.\d+)?')  -- a spreadsheet's count of days
                THEN TIMESTAMP '1899-12-30' + to_seconds(round(text::DOUBLE * 86400))
            WHEN regexp_full_match(text, '\d{{8}}(\d{{6}})?') THEN try_strptime(text, ['%Y%m%d', '%Y%m%d%H%M%S'])
            WHEN regexp_full_match(text, '\d{{9,10}}') THEN epoch_ms(text::BIGINT * 1000)
            WHEN regexp_full_match(text, '\d{{12,13}}') THEN epoch_ms(text::BIGINT)
            ELSE {_parse(_UNAMBIGUOUS)} END AS time
        FROM (SELECT DISTINCT filled(time) AS text FROM {table.name} WHERE {rows}) WHERE text IS NOT NULL
        """
    )
    by_day, by_month = _parse(_DAY_FIRST), _parse(_MONTH_FIRST)
    only_day, only_month, differ = table.reader.one(
        f"""SELECT bool_or(month IS NULL AND day IS NOT NULL), bool_or(day IS NULL AND month IS NOT NULL),
            bool_or(day != month)
        FROM (SELECT {by_day} AS day, {by_month} AS month FROM times WHERE time IS NULL)"""
    )
    if day_first is None and only_day == only_month and (differ or only_day):
        table.refuse(
            f"time IN (SELECT text FROM times WHERE time IS NULL AND {by_day} IS DISTINCT FROM {by_month})",
            "the dates do not show whether the day or the month comes first.",
            "Add day_first = true or day_first = false under [[ehr]] in psev.toml.",
        )
    chosen = by_day if (only_day if day_first is None else day_first) else by_month
    db.execute(f"UPDATE times SET time = {chosen} WHERE time IS NULL")
    table.report(
        f"{rows} AND time IN (SELECT text FROM times WHERE time IS NULL)",
        "times that are not dates, but kept their rows",
    )
