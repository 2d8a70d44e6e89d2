"""The embedded engine. Each write builds a new file and renames it into place, so readers never wait."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ladybug

from vedette.batching import batches
from vedette.errors import VedetteError
from vedette.graph.engine import QUERY_SECONDS, TOO_SLOW, Edge, Graph, Row, capped
from vedette.graph.statement import Statement
from vedette.schema.graph import EDGES, NODES, Properties

# Its defaults would map 8 TB and take most of the machine's memory.
_MAX_DB_SIZE = 2**34
_BUFFER_POOL_SIZE = 2**30
_RESERVED = {"ORDER", "END", "DESC", "GROUP", "TABLE", "COLUMN", "DEFAULT", "PROFILE"}


class LadybugEngine:
    is_cache = True

    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = "Ladybug (embedded)"

    def exists(self) -> bool:
        return self._path.exists()

    def write(self, graph: Graph, *, from_scratch: bool = False) -> None:
        try:
            with TemporaryDirectory(prefix=".graph-", dir=self._path.parent) as folder:
                fresh = Path(folder, self._path.name)
                with _connection(fresh, read_only=False) as connection:
                    connection.execute("CALL auto_checkpoint=false")  # Otherwise each COPY makes one.
                    _declare(connection)
                    _write_nodes(connection, graph)
                    _write_edges(connection, graph, Path(folder))
                    connection.execute("CHECKPOINT")
                fresh.replace(self._path)
        except (RuntimeError, OSError) as error:
            raise VedetteError(f"cannot write the graph {self._path}: {error}") from error

    def query(self, statement: Statement, parameters: Row) -> list[Row]:
        try:
            with _connection(self._path, read_only=True) as connection:
                return _run(connection, statement, parameters)
        except RuntimeError as error:
            raise VedetteError(
                f"cannot open the graph {self._path} ({error}); run `vedette rebuild`"
            ) from error


@contextmanager
def _connection(path: Path, read_only: bool) -> Iterator[ladybug.Connection]:
    with (
        ladybug.Database(
            path, read_only=read_only, max_db_size=_MAX_DB_SIZE, buffer_pool_size=_BUFFER_POOL_SIZE
        ) as database,
        ladybug.Connection(database) as connection,
    ):
        yield connection


def _declare(connection: ladybug.Connection) -> None:
    def columns(properties: Properties) -> list[str]:
        return [f"`{name}` {kind}" for name, kind in properties.items()]

    for node in NODES.values():
        connection.execute(
            f"CREATE NODE TABLE {node.label}({', '.join(columns(node.properties))}, PRIMARY KEY(id))"
        )
    for edge in EDGES.values():
        ends = [f"FROM {source} TO {target}" for source, target in edge.ends]
        connection.execute(f"CREATE REL TABLE {edge.type}({', '.join(ends + columns(edge.properties))})")
    connection.execute("CREATE MACRO type(r) AS label(r)")


def _write_nodes(connection: ladybug.Connection, graph: Graph) -> None:
    for shape in NODES.values():
        values = ", ".join(
            f"`{name}`: CAST(row.`{name}` AS {kind})" for name, kind in shape.properties.items()
        )
        blank = dict.fromkeys(shape.properties)
        for rows in batches(blank | row for (label, _), row in graph.nodes.items() if label == shape.label):
            connection.execute(f"UNWIND $rows AS row CREATE (:{shape.label} {{{values}}})", {"rows": rows})


def _write_edges(connection: ladybug.Connection, graph: Graph, folder: Path) -> None:
    """By COPY, since matching the ends of each edge in a query is hundreds of times slower."""
    groups: defaultdict[tuple[str, str, str], list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        groups[edge.type, edge.source[0], edge.target[0]].append(edge)
    table = folder / "edges.csv"
    location = table.as_posix().replace("\\", "\\\\").replace("'", "\\'")
    for (relation, source, target), edges in groups.items():
        with table.open("w", newline="", encoding="utf-8") as file:
            names = EDGES[relation].properties
            csv.writer(file, lineterminator="\n").writerows(
                [edge.source[1], edge.target[1], *map(dict(edge.properties).get, names)] for edge in edges
            )
        options = (
            f"from='{source}', to='{target}', header=false, parallel=false, auto_detect=false, escape='\"'"
        )
        connection.execute(f"COPY {relation} FROM '{location}' ({options})")


def _run(connection: ladybug.Connection, statement: Statement, parameters: Row) -> list[Row]:
    connection.set_query_timeout(QUERY_SECONDS * 1000)
    try:
        result: Any = connection.execute(_in_dialect(statement), parameters)
        with result:
            own, written = result.get_column_names(), statement.columns()
            columns = written if len(written) == len(own) and "*" not in written else own
            return capped(dict(zip(columns, map(_plain, row), strict=True)) for row in result)
    except RuntimeError as error:
        cause = re.sub(r"^\w+ exception: ", "", re.split(r'\n"', str(error))[0])
        raise VedetteError(TOO_SLOW if cause.startswith("Interrupted") else f"bad Cypher: {cause}") from None


def _in_dialect(statement: Statement) -> str:
    """Smooths over two differences from Neo4j: more reserved words, and labels() giving no list."""
    tokens = statement.tokens
    texts = [
        f"`{token.text}`" if _is_reserved_name(statement, index) else token.text
        for index, token in enumerate(tokens)
    ]
    for index, token in enumerate(tokens):
        if token.keyword == "LABELS" and texts[index + 1 : index + 4 : 2] == ["(", ")"]:
            if texts[index + 4 : index + 7] == ["[", "0", "]"]:
                texts[index], texts[index + 4 : index + 7] = "label", ["", "", ""]
            else:
                texts[index], texts[index + 3] = "[label", ")]"
    return "".join(token.before + text for token, text in zip(tokens, texts, strict=True))


def _is_reserved_name(statement: Statement, index: int) -> bool:
    tokens = statement.tokens
    word = tokens[index].text.upper()
    if tokens[index].is_name or word not in ("ORDER", "END"):
        return word in _RESERVED and (tokens[index].is_name or word != "DESC")
    if word == "ORDER":
        return [token.keyword for token in tokens[index + 1 : index + 2]] != ["BY"]
    return all(token.keyword != "CASE" for token in tokens)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "_RELS" in value:
        nodes, edges = _plain(value["_NODES"]), _plain(value["_RELS"])
        if len(nodes) <= len(edges):  # A variable-length edge, which holds only its inner nodes
            return edges
        return [nodes[0], *(each for pair in zip(edges, nodes[1:], strict=True) for each in pair)]
    if "_LABEL" in value:
        properties = {key: each for key, each in sorted(value.items()) if key[0] != "_" and each is not None}
        return {"type" if "_SRC" in value else "label": value["_LABEL"], **properties}
    return {key: _plain(each) for key, each in value.items()}
