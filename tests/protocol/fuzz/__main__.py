"""Coverage-guided fuzzing with atheris: `python -m tests.protocol.fuzz TARGET SECONDS`.

The targets are record, entry, proof and datagram.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["p2pfleet_protocol", "p2pfleet"]):
    from tests.protocol.fuzz.targets import TARGETS

target, seeds = TARGETS[sys.argv[1]]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds()):
        Path(corpus, str(number)).write_bytes(seed)
    limits = [f"-max_total_time={int(sys.argv[2])}", "-timeout=10", "-rss_limit_mb=1024"]
    atheris.Setup([sys.argv[0], corpus, *limits], target)
    atheris.Fuzz()
