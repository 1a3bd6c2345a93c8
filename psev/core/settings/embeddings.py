"""The table [embeddings]."""

from psev.core.sections import Section


class EmbeddingSettings(Section):
    pass
