"""The current run's vectors in the formats that other tools read."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
import pyarrow as pa

from psev.app.models.embeddings.stored import embeddings_of
from psev.app.queries.results import to_delimited
from psev.app.storage import files
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run
from psev.app.workspace import Workspace
from psev.core.arrays import Floats
from psev.core.progress import Progress
from psev.core.settings import Settings


class Exported(NamedTuple):
    labels: list[dict[str, str]]
    vectors: Floats

    @property
    def ids(self) -> list[str]:
        return [label["id"] for label in self.labels]


def _parquet(exported: Exported, folder: Path) -> str:
    vectors = pa.FixedSizeListArray.from_arrays(exported.vectors.ravel(), exported.vectors.shape[1])
    files.write_table(
        folder / "vectors.parquet", pa.Table.from_pylist(exported.labels).append_column("vector", vectors)
    )
    return 'pandas.read_parquet("vectors.parquet")'


def _word2vec(exported: Exported, folder: Path) -> str:
    """Written here, as gensim would take minutes over PSEVs, and would let a space in a local code split its line."""
    rows, dimensions = exported.vectors.shape
    numbers = " %.9g" * dimensions + "\n"
    with (folder / "vectors.txt").open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{rows} {dimensions}\n")
        for id, vector in zip(exported.ids, exported.vectors, strict=True):
            file.write(re.sub(r"[\s%]", lambda found: quote(found[0]), id) + numbers % tuple(vector.tolist()))
    return 'gensim.models.KeyedVectors.load_word2vec_format("vectors.txt")'


def _keyedvectors(exported: Exported, folder: Path) -> str:
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(exported.vectors.shape[1])
    keyed.add_vectors(exported.ids, exported.vectors)
    keyed.save(str(folder / "vectors.kv"))
    return 'gensim.models.KeyedVectors.load("vectors.kv")'


FORMATS = {"parquet": _parquet, "word2vec": _word2vec, "keyedvectors": _keyedvectors}


def export_vectors(
    space: str, format: str, layout: Layout, settings: Settings, folder: Path, progress: Progress
) -> str:
    run = Workspace(layout.workspace).run
    exported = _psevs(run) if space == "psev" else _embeddings(run, space)
    tables = {"items.csv": exported.labels} | ({"dimensions.csv": _psev_dimensions(run)} if space == "psev" else {})
    with progress.stage("Writing the vectors"):
        reader = FORMATS[format](exported, folder)
        for name, rows in tables.items():
            (folder / name).write_text(to_delimited(rows, ","), encoding="utf-8", newline="")
        files.write_json(folder / "about.json", {"run": run.id, "space": space, "notice": run.notice})
    return (
        f"Wrote {len(exported.labels):,} vectors to {folder}. Read them there with {reader}.\n"
        "They are aggregates of the records, not anonymised data."
    )


def _label(id: str, name: str, type: str) -> dict[str, str]:
    return {"id": id, "name": name, "type": type}


def _psevs(run: Run) -> Exported:
    return Exported([_label(*run.graph.label(node)) for node in run.psevs.nodes.tolist()], run.psevs.values)


def _psev_dimensions(run: Run) -> list[dict[str, object]]:
    """A value's z-score is (value - mean) * scale."""
    standard = zip(run.psevs.standard.mean.tolist(), run.psevs.standard.scale.tolist(), strict=True)
    return [
        {**_label(*run.graph.label(node)), "mean": mean, "scale": scale} for node, (mean, scale) in enumerate(standard)
    ]


def _embeddings(run: Run, space: str) -> Exported:
    embeddings = embeddings_of(run, space)
    items = embeddings.items[: embeddings.size(space)]
    vectors = np.take(embeddings.points[space], [item.row for item in items], axis=0)
    return Exported([_label(*item[:3]) for item in items], vectors)
