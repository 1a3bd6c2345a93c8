"""What the benchmarks of the embeddings share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gensim.models import Word2Vec

from psev import Workspace
from psev.app.demo import write_demo
from psev.app.models.inputs import BuildInputs
from psev.core.progress import Progress
from psev.core.settings import SETTINGS_FILE, read_settings
from psev.core.settings.embeddings import EmbeddingSettings
from psev.engine.embeddings.reference import EPOCHS
from psev.engine.threads import usable_cores

DEFAULTS = EmbeddingSettings()
GENSIM_THINNING = 1e-3


@contextmanager
def nhds_inputs(progress: Progress) -> Iterator[BuildInputs]:
    with tempfile.TemporaryDirectory() as name:
        write_demo("nhds", folder := Path(name))
        path = folder / SETTINGS_FILE
        path.write_text('models = ["embeddings"]\n' + path.read_text(encoding="utf-8"), encoding="utf-8")
        workspace = Workspace(folder)
        workspace.build(progress=progress)
        yield BuildInputs.of(workspace.run, read_settings(folder), folder, Progress(), usable_cores())


def gensim_on(lists: list[list[int]], negatives: int, thinning: float) -> Word2Vec:
    """From lists in memory, on all cores."""
    options = {"vector_size": DEFAULTS.dimensions, "window": DEFAULTS.window, "workers": usable_cores()}
    return Word2Vec(lists, sg=1, epochs=EPOCHS, min_count=1, negative=negatives, sample=thinning, **options)
