"""The served rankers, and the same trained on less or on nonsense. None has seen a paper from `LATER` on."""

from dataclasses import replace
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from psev.app.models.candidates.comorbidity import Comorbidity
from psev.app.models.candidates.known import known_of, stored_leads
from psev.app.models.candidates.stored import CandidateModel
from psev.app.models.candidates.training import Training
from psev.app.models.inputs import BuildInputs
from psev.core.graph import Graph
from psev.core.identifiers import GWAS_EDGE
from psev.engine.candidates.background import Background
from psev.engine.candidates.history import Known
from psev.engine.evaluation.graphs import of_types, without

LATER = date(2016, 7, 1)


class Variants:
    def __init__(self, inputs: BuildInputs) -> None:
        self.inputs = inputs
        self.served = CandidateModel.of(inputs.run)
        self.background = Background(inputs.graph)
        self.leads = stored_leads(inputs.snapshot)
        self._comorbidity = Comorbidity.of(inputs, with_codes=False)

    @cached_property
    def graph(self) -> Graph:
        """As it was: a GWAS edge with no date may be later, and so goes too."""
        graph = self.inputs.graph
        late = np.zeros(len(graph.source), bool)
        for edge in np.flatnonzero(of_types(graph, [GWAS_EDGE])).tolist():
            late[edge] = str(graph.evidence.get(graph.edge_key(edge), {}).get("first_date", LATER)) >= str(LATER)
        return without(graph, late) if late.any() else graph

    @cached_property
    def known(self) -> Known:
        return known_of(self.graph, self.background, self._earlier_leads)

    @property
    def is_served(self) -> bool:
        """Whether the run knows nothing later, so that its own model is the one to measure."""
        return self.graph is self.inputs.graph and len(self._earlier_leads) == len(self.leads)

    @cached_property
    def training(self) -> Training:
        return self._training(self.known, self._comorbidity)

    @cached_property
    def earlier(self) -> CandidateModel:
        return self.served if self.is_served else self.training.model()

    @cached_property
    def without_patients(self) -> Training:
        return self._training(self.known, self._comorbidity.without_patients())

    @cached_property
    def shuffled_known(self) -> Known:
        """Each disease with genes takes over another's links and studies."""
        known, donor = self.known, np.arange(len(self.background.diseases))
        ring = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(known.curated.indptr)))
        donor[ring] = np.roll(ring, 1)
        catalog = replace(known.catalog, diseases=known.catalog.diseases[:, donor])
        return Known(known.links[donor], known.curated[donor], known.attested[donor], catalog)

    @cached_property
    def shuffled(self) -> Training:
        return self._training(self.shuffled_known, self._comorbidity)

    @cached_property
    def _earlier_leads(self) -> pa.Table:
        return self.leads.filter(pc.less(self.leads["date"], pa.scalar(LATER)))

    def _training(self, known: Known, comorbidity: Comorbidity) -> Training:
        return Training(self.background, known, comorbidity, self.inputs.threads)
