"""The table [embeddings]."""

from typing import Annotated, Literal

from pydantic import Field

from psev.core.sections import Section


class EmbeddingSettings(Section):
    trainer: Literal["counts", "gensim"] = "counts"
    """What trains D2D. DAG2D is always trained from counts."""
    dimensions: Annotated[int, Field(ge=2, le=1000, strict=True)] = 200
    window: Annotated[int, Field(ge=1, le=1000, strict=True)] = 8
    tune: bool = False
    """Whether to choose `dimensions` and `window` on held-out stays."""
    negatives: Annotated[int, Field(ge=1, le=100, strict=True)] | None = None
    """Negative samples for each pair: by default 1 from counts, and 5 for gensim."""
    steps: Annotated[int, Field(ge=1, le=1000, strict=True)] = 20
    borrow: bool = True
    """Whether rare codes lean towards the others of their ICD category."""
    min_count: Annotated[int, Field(ge=1, strict=True)] = 5
    """The stays that a code needs, besides `min_patients` people."""
    seed: Annotated[int, Field(ge=0, lt=2**32, strict=True)] = 0
