"""The parameters that queries share. Commands and routes take their help from these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from psev.core.limits import MAX_LIMIT


@dataclass(frozen=True)
class About:
    text: str
    example: str | None = None
    most: int | None = None
    """For a number, which is never below 0."""


_NODE = "A node's id or name, a gene symbol, or an EHR code."

NodeText = Annotated[str, About(_NODE, "DOID:9352")]
Target = Annotated[str, About(_NODE, "NCBIGene:79068")]
NodeType = Annotated[str | None, About("Keep one node type, such as Gene.", "Gene")]
Known = Annotated[bool | None, About("Keep the items with links to the query, or those without.")]
Direct = Annotated[bool, About("Whether a path may be the edge between its two ends.")]
Exclude = Annotated[Sequence[str], About("An edge type that paths leave out, such as AeG. Repeatable.")]
Limit = Annotated[int, About("How many items to show.", most=MAX_LIMIT)]
Offset = Annotated[int, About("How many items to pass over first.")]
