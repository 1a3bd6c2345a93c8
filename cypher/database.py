"""A connection to Neo4j, whose failures become errors with a remedy."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from neo4j import Driver, GraphDatabase, ManagedTransaction
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from psev.core.errors import StoreError

# The driver would print each retry, on top of the error that follows it.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    database: str
    password: str | None = field(repr=False)


class Database:
    def __init__(self, driver: Driver, name: str) -> None:
        self._driver = driver
        self._name = name

    def rows(self, query: str, /, **parameters: object) -> list[list[Any]]:
        """One transaction."""
        with self._driver.session(database=self._name) as session:
            return session.execute_write(lambda transaction: transaction.run(query, parameters).values())

    def together(self, queries: Iterable[str]) -> None:
        def run(transaction: ManagedTransaction, queries: list[str]) -> None:
            for query in queries:
                transaction.run(query).consume()

        with self._driver.session(database=self._name) as session:
            session.execute_write(run, list(queries))


@contextmanager
def connected(address: Address) -> Iterator[Database]:
    where, reached = f"Neo4j at {address.uri}", False
    try:
        with GraphDatabase.driver(
            address.uri,
            auth=(address.user, address.password) if address.password else None,
            connection_timeout=10,
            max_transaction_retry_time=3,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        ) as driver:
            driver.verify_connectivity()
            reached = True
            yield Database(driver, address.database)
    except AuthError:
        cause = (
            f"{where} refused the password of '{address.user}'." if address.password else f"{where} wants a password."
        )
        raise StoreError(cause, "Set PSEV_NEO4J_PASSWORD, and `user` under [neo4j] if it is not neo4j.") from None
    except ConfigurationError as error:
        raise StoreError(f"{where}: {error}.", "Write the address as bolt://localhost:7687.") from None
    except DriverError:
        if reached:
            remedy = "Start it again and repeat the command, which carries on safely."
            raise StoreError(f"The connection to {where} was lost.", remedy) from None
        remedy = "Start it, or correct `uri` under [neo4j]. Its port is Bolt's (7687), and not Browser's (7474)."
        raise StoreError(f"{where} cannot be reached.", remedy) from None
    except Neo4jError as error:
        if error.code == "Neo.ClientError.Database.DatabaseNotFound":
            remedy = "Correct `database` under [neo4j], or leave it out: the Community edition has only 'neo4j'."
            raise StoreError(f"{where} has no database '{address.database}'.", remedy) from None
        raise StoreError(
            f"{where} answered: {(error.message or '').splitlines()[0].rstrip('.')}.",
            "Mend that and repeat the command. psev needs Neo4j 5.26 with a heap of 1 GiB.",
        ) from None
