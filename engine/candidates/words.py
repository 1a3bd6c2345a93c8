"""How alike two names are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats
from psev.engine.sparse import incidence, rarity, times_columns, unit_rows

# Cut to this length, diabetes and diabetic are one word.
_STEM = 6
_WORD = re.compile(r"[^\W_]{3,}")
_EMPTY_WORDS = re.compile(r"and|the|via|for|not|use|with(out)?|other|(un)?specified|diseases?|disorders?|syndrome")


def word_table(names: Sequence[str]) -> tuple[list[str], csr_array]:
    """The stems, and (names, stems) with 1 where a name has one."""
    rows = list(map(_stems, names))
    stems = list(dict.fromkeys(stem for row in rows for stem in row))
    return stems, incidence(rows, stems)


@dataclass(frozen=True, eq=False)
class Names:
    stems: list[str]
    weights: Floats  # (stems,) rare ones count for more
    rows: csr_array  # (names, stems) of unit length

    @classmethod
    def of(cls, names: Sequence[str]) -> "Names":
        stems, table = word_table(names)
        weights = rarity(table)
        return cls(stems, weights, unit_rows(times_columns(table, weights)))

    def likeness(self, text: str) -> Floats:
        """The cosine of the text with each name. A word that no name has counts as a rarest one."""
        stems = _stems(text)
        known = [self._column[stem] for stem in stems if stem in self._column]
        vector = np.zeros(len(self.stems), np.float32)
        vector[known] = self.weights[known]
        squares = np.square(vector).sum() + (len(stems) - len(known)) * self.weights.max(initial=0) ** 2
        return np.asarray(self.rows @ vector / max(np.sqrt(squares), 1e-12), np.float32)

    @cached_property
    def _column(self) -> dict[str, int]:
        return {stem: column for column, stem in enumerate(self.stems)}


def _stems(text: str) -> list[str]:
    words = _WORD.findall(text.lower().replace("carcinoma", "cancer").replace("malignant neoplasm", "cancer"))
    return sorted({word[:_STEM] for word in words if not _EMPTY_WORDS.fullmatch(word)})
