"""Builds the private index of the records, which the other models and cohort queries read."""

from functools import partial

import numpy as np

from psev.app.models.inputs import BuildInputs
from psev.app.storage import files
from psev.app.storage.patients import index_part, parts_of
from psev.app.storage.records import FOLDER
from psev.app.storage.versions import Draft


def build_records(inputs: BuildInputs, draft: Draft) -> None:
    folder = draft.folder / FOLDER
    work = partial(index_part, scratch=inputs.scratch, records=folder)
    list(inputs.over_parts("Indexing the records", work, parts_of(inputs.snapshot)))
    position, book = inputs.run.graph.position, inputs.codes.whole
    reach = {
        (number, position[id])
        for number, kind in enumerate(inputs.run.records.kinds)
        for id in book.nodes_of(kind.code, kind.outcome)
        if id in position
    }
    np.save(folder / "reach.npy", np.array(sorted(reach), np.int32).reshape(-1, 2))
    files.write_codebook(folder / "codebook", inputs.codes.books.private)
