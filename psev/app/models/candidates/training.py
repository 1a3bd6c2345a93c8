"""From what is known to the rankers. Builds and experiments both train here, so what is measured is what is served."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from psev.app.models.candidates.comorbidity import Comorbidity
from psev.app.models.candidates.stored import CandidateModel
from psev.core.arrays import Floats, Ints
from psev.core.errors import TooLittleDataError
from psev.engine.candidates.background import Background
from psev.engine.candidates.conditions import Condition
from psev.engine.candidates.discovery_ranker import DiscoveryRanker
from psev.engine.candidates.graph_ranker import GraphRanker
from psev.engine.candidates.history import Known
from psev.engine.sparse import ones_at, row_of

MAX_ANCHORS = 192
MIN_ANCHORS, MIN_GENES = 5, 20
# Beside those of the edge types, a likeness sums the cosines of names and of comorbidities.
_OTHER_VIEWS = 2


class Training:
    def __init__(self, background: Background, known: Known, comorbidity: Comorbidity, threads: int) -> None:
        self._background, self._known, self._comorbidity, self._threads = background, known, comorbidity, threads
        sizes = np.diff(known.curated.indptr)
        self._anchors = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MAX_ANCHORS)])
        if len(self._anchors) < MIN_ANCHORS or len(background.genes) < MIN_GENES:
            raise TooLittleDataError(
                f"It learns from {MIN_ANCHORS} or more diseases with genes, among {MIN_GENES} or more genes, "
                f"and the graph has {len(self._anchors)} among {len(background.genes):,}.",
                "Use a graph with more edges between Disease and Gene nodes.",
            )
        self._anchor_comorbidities = self._comorbidities(background.diseases[self._anchors]).T
        self._by_patients = self._comorbidity_likeness(self._comorbidities(background.conditions))
        by_graph, self._edge_types = background.likeness(background.diseases[self._anchors])
        self._likeness = by_graph + self._by_patients

    def condition(self, disease: int) -> Condition:
        node = self._background.diseases[disease]
        likeness = self._likeness[self._background.conditions.searchsorted(node)]
        return Condition(self._background.names[node], likeness, row_of(self._known.links, disease), disease)

    def as_code(self, disease: int) -> Condition:
        """With no more than a code that maps to no node has: a name, and patients."""
        row = self._background.conditions.searchsorted(self._background.diseases[disease])
        return replace(self.condition(disease), likeness=self._by_patients[row], genes=None)

    @cached_property
    def graph_ranker(self) -> GraphRanker:
        anchors = [replace(self.condition(each), genes=None) for each in self._anchors.tolist()]
        labels = self._known.curated[self._anchors].toarray()
        return GraphRanker.fit(self._background, anchors, self._edge_types + _OTHER_VIEWS, labels, self._threads)

    @cached_property
    def discovery_ranker(self) -> DiscoveryRanker:
        anchors, as_codes = (list(map(view, self._anchors.tolist())) for view in (self.condition, self.as_code))
        profiles = self._background.gene_profiles
        return DiscoveryRanker.fit(self.graph_ranker, profiles, self._known, anchors, as_codes, self._threads)

    def model(self) -> CandidateModel:
        background, comorbidity = self._background, self._comorbidity
        return CandidateModel(
            *(self.discovery_ranker, background.diseases, background.conditions, self._likeness),
            *(comorbidity.codes, self._comorbidity_likeness(comorbidity.of_codes)),
        )

    def _comorbidities(self, nodes: Ints) -> csr_array:
        """A row of zeros for a node that is no entry point."""
        entry_points = self._comorbidity.nodes
        _, rows, columns = np.intersect1d(nodes, entry_points, return_indices=True)
        return csr_array(ones_at(rows, columns, (len(nodes), len(entry_points))) @ self._comorbidity.of_nodes)

    def _comorbidity_likeness(self, comorbidities: csr_array) -> Floats:
        return np.asarray((comorbidities @ self._anchor_comorbidities).toarray(), np.float32)
