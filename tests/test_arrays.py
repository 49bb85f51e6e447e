"""The quick array routines give what NumPy's plain ones do."""

import numpy as np
import pytest

from lmsolve import arrays


@pytest.mark.parametrize("size", [0, 1, 2, 1000])
@pytest.mark.parametrize("high", [0, 2**40, 2**63])
def test_sorting_agrees_with_numpy(size, high):
    """With the highest keys, only the bits that make way for positions tell some apart."""
    draw = np.random.default_rng(size)
    keys = draw.integers(0, 50, size, np.uint64) + high * draw.integers(0, 2, size, np.uint64)
    assert arrays.sort_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()
    for found, right in zip(
        arrays.distinct(keys), np.unique(keys, return_inverse=True), strict=True
    ):
        assert found.tolist() == right.tolist()


def test_threads_keep_the_order_and_pass_errors_on():
    assert list(arrays.in_threads(abs, range(-9, 0))) == list(range(9, 0, -1))
    with pytest.raises(ZeroDivisionError):
        list(arrays.in_threads(lambda n: 1 / n, [2, 1, 0, 3]))
