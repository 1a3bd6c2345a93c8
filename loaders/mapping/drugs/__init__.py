"""The built-in routes from drug codes and names to Compound nodes."""

from psev.loaders.mapping.drugs.names import DrugNames
from psev.loaders.mapping.drugs.substances import Substances, ndc_spellings, read_substances

__all__ = ["DrugNames", "Substances", "ndc_spellings", "read_substances"]
