"""Keeping the plain test command short: it runs a share of a long list of cases."""

import pytest


def one_in(count, cases):
    """The rest are marked slow."""
    slow = pytest.mark.slow
    return [pytest.param(case, marks=slow) if n % count else case for n, case in enumerate(cases)]
