"""Tables as people save them, read into DuckDB as text."""

from psev.loaders.tables.columns import read_table
from psev.loaders.tables.conversions import opened
from psev.loaders.tables.database import connect, literal_glob, quoted
from psev.loaders.tables.reader import Reader
from psev.loaders.tables.table import LeftOut, Table, named

__all__ = ["LeftOut", "Reader", "Table", "connect", "literal_glob", "named", "opened", "quoted", "read_table"]
