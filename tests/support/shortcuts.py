"""Work that the tests would repeat thousands of times to no purpose, and so leave out."""

import os
from functools import cache

from p2pfleet.computer import par
from p2pfleet.records import coach


def leave_out_syncs():
    """No test cuts the power. Those that ask what is synced put their own call in this place."""
    os.fsync = lambda _descriptor: None


def remember_par():
    """Every test has a new data folder, in which par for its small rules would be played anew."""
    by_rules = cache(par.played_par)
    coach.played_par = lambda rules, _track: by_rules(par.essence(rules))
