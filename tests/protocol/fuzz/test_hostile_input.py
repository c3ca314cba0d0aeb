"""Quick seeded versions of the fuzz targets, and input built to exhaust memory."""

import tracemalloc

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.record import HEADER, MAX_RECORD, audit
from p2pfleet_protocol.link.packets import read_packet
from tests.protocol.fuzz.targets import BOMBS, TARGETS

SEEDS = {name: seeds() for name, (_, seeds) in TARGETS.items()}
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 30)
    | st.sampled_from([-(2**63), 2**64 - 1, 0.5, bytes(32)])
    | st.text(max_size=30)
    | st.binary(max_size=40),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)


@st.composite
def mutated(draw, seeds):
    data = draw(st.sampled_from(seeds))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        piece = draw(st.binary(max_size=4) | VALUES.map(msgpack.packb))
        data = data[:at] + piece + data[at + draw(st.integers(0, 3)) :]
    return data


@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=250)
@given(data=st.data())
def test_mutated_input_is_judged_or_dropped(name, data):
    TARGETS[name][0](data.draw(mutated(SEEDS[name])))


def with_one_value_replaced(draw, value):
    if not isinstance(value, list) or not value or draw(st.integers(0, 4)) == 0:
        return draw(VALUES)
    at = draw(st.integers(0, len(value) - 1))
    return [*value[:at], with_one_value_replaced(draw, value[at]), *value[at + 1 :]]


@settings(max_examples=400)
@given(st.sampled_from(SEEDS["entry"]), st.data())
def test_a_signed_body_with_any_field_replaced_is_judged(seed, data):
    body = with_one_value_replaced(data.draw, msgpack.unpackb(seed[1:]))
    TARGETS["entry"][0](seed[:1] + msgpack.packb(body))


def peak_memory(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("bomb", BOMBS)
def test_declared_sizes_are_never_allocated(bomb):
    found, peak = peak_memory(lambda: audit(HEADER + BOMBS[bomb]))
    assert (found.verdict, peak < 5 * MAX_RECORD) == ("invalid", True)
    packet, peak = peak_memory(lambda: read_packet(BOMBS[bomb][:1100]))
    assert (packet, peak < 500_000) == (None, True)


def test_a_file_above_the_limit_is_refused_without_being_read_whole(tmp_path):
    with (path := tmp_path / "huge.fleet").open("wb") as file:
        file.write(HEADER)
        file.truncate(200 * MAX_RECORD)
    data = read_record(path)
    assert len(data) == MAX_RECORD + 1
    assert "larger than any record" in audit(data).damage
