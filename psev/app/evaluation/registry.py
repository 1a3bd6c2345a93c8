"""The groups of experiments, in the order in which they run. A new one is a line here."""

from collections.abc import Callable, Iterable

from psev.app.evaluation import candidates, embeddings
from psev.app.evaluation.added_back import added_back
from psev.app.evaluation.anatomy import side_effect_anatomy
from psev.app.evaluation.clusters import clusters
from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.evaluation.heatmap import Picture
from psev.app.evaluation.neighbours import first_neighbours
from psev.app.evaluation.nulls import nulls
from psev.app.evaluation.recovery import compound_compounds, compound_genes, disease_diseases, disease_genes
from psev.app.evaluation.study import Study

# A group raises `TooLittleDataError` if the data do not allow the rest of it, and yields `Skipped` for one part.
GROUPS: dict[str, Callable[[Study], Iterable[Experiment | Skipped | Picture]]] = {
    "disease-genes": disease_genes,
    "nulls": nulls,
    "added-back": added_back,
    "disease-diseases": disease_diseases,
    "compound-compounds": compound_compounds,
    "compound-genes": compound_genes,
    "side-effect-anatomy": side_effect_anatomy,
    "first-neighbours": first_neighbours,
    "clusters": clusters,
    "candidates": lambda study: candidates.experiments(study.inputs),
    "embeddings": lambda study: embeddings.experiments(study.inputs),
}
