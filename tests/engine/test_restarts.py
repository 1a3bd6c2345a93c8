import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from psev.engine.psev.restarts import Cooccurrence, Restarts
from tests.oracles import as_vector, literal_restarts


@given(st.lists(st.sets(st.integers(0, 7)), min_size=2, max_size=60), st.integers(1, 6), st.integers(1, 59))
def test_restarts_match_the_papers_loop_however_patients_are_split(patients, min_patients, cut):
    expected, left_out, everybody = literal_restarts(patients, min_patients)
    assume(expected)
    nodes = sorted(expected)
    has = csr_array(np.array([[node in patient for node in nodes] for patient in patients], np.int32))
    restarts = Restarts.of(Cooccurrence.summed(map(Cooccurrence.of, (has[:cut], has[cut:]))), min_patients)
    assert restarts.cohorts == pytest.approx(np.array([as_vector(expected[node], nodes) for node in nodes]))
    assert restarts.left_out == pytest.approx(as_vector(left_out, nodes))
    assert restarts.population == pytest.approx(as_vector(everybody, nodes))


def test_a_case_worked_on_paper():
    # Three patients: {a}, {a, b} and {a, b, c}. The cohort of a has 1 + 1/2 + 1/3 on a, of 3.
    has = csr_array(np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1]]))
    assert Restarts.of(Cooccurrence.of(has), 1).cohorts[0] == pytest.approx([11 / 18, 5 / 18, 2 / 18])
