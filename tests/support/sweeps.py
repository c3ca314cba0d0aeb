"""Sweeps over many cases of one behaviour, of which `make test` runs a sample."""

import pytest


def sampled(cases, *sample):
    """Return the cases as parameters. Those outside the sample are left to `make test-long`."""
    assert set(sample) <= set(cases)
    return [pytest.param(case, marks=() if case in sample else pytest.mark.long) for case in cases]
