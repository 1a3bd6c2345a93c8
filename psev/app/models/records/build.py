"""Indexes each part of the snapshot, and notes what its kinds of event stand for."""

from functools import partial

import numpy as np

from psev.app.models.inputs import BuildInputs
from psev.app.models.records.grouping import count_patients
from psev.app.models.records.indexing import index_part
from psev.app.storage import files
from psev.app.storage.patients import parts_of
from psev.app.storage.records import FOLDER, findings_of
from psev.app.storage.versions import Draft
from psev.engine.sparse import incidence


def build_records(inputs: BuildInputs, draft: Draft) -> None:
    folder = draft.folder / FOLDER
    work = partial(index_part, scratch=inputs.scratch, records=folder)
    list(inputs.over_parts("Indexing the records", work, parts_of(inputs.snapshot)))
    kinds, position, book = inputs.run.records.kinds, inputs.run.graph.position, inputs.codes.whole
    reach = {
        (number, position[id])
        for number, kind in enumerate(kinds)
        for id in book.nodes_of(*kind.finding)
        if id in position
    }
    np.save(folder / "reach.npy", np.array(sorted(reach), np.int32).reshape(-1, 2))
    findings = incidence([[kind.finding] for kind in kinds], findings_of(kinds))
    np.save(folder / "patients.npy", count_patients(inputs, "Counting each code's patients", findings))
    files.write_codebook(folder / "codebook", inputs.codes.books.private)
