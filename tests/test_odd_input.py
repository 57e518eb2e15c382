"""Whatever is typed, dropped or sent, only our own error comes out."""

import pytest
from fuzzing_input import TARGETS, app_calls, fuzz


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_only_our_own_error_comes_out(target):
    outcomes = fuzz(target, 3000, seed=0)
    assert outcomes["taken"] > 10
    assert (outcomes["refused"] > 10) == (target is not app_calls)
