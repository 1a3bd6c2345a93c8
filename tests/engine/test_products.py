import numpy as np
from scipy.sparse import random_array

from psev.engine.lanes import aligned_zeros, strip_of
from psev.engine.products import multiply


def test_a_padded_strip_gives_scipys_product():
    matrix = random_array((50, 300), density=0.02, format="csr", dtype=np.float32, rng=0)
    table = np.random.default_rng(0).standard_normal((300, 100), np.float32)
    product = multiply(matrix, strip_of(table, slice(64, 100)), aligned_zeros(50) + 1)
    np.testing.assert_allclose(product[:, :36], matrix @ table[:, 64:], atol=1e-6)
    assert not product[:, 36:].any()
