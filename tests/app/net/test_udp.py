"""The socket, among the errors that real systems give."""

import errno
import socket
from contextlib import closing
from ipaddress import ip_address

import pytest

from p2pfleet.net import udp
from p2pfleet.net.lan import Lan
from p2pfleet.net.udp import PortBusy, UdpSocket, bound
from p2pfleet.start.network import open_or_any
from tests.support.programs import linux_only

LOOPBACK = ip_address("127.0.0.1")


async def test_a_bad_destination_does_not_close_the_socket():
    with closing(await UdpSocket.open(LOOPBACK, 0)) as one:
        assert await one.send(b"lost", ("::1", one.port)) is not None
        assert await one.send(b"kept", ("127.0.0.1", one.port)) is None
        assert await one.receive() == (b"kept", ("127.0.0.1", one.port))


@pytest.mark.parametrize("linux_reports", [False, pytest.param(True, marks=linux_only)])
async def test_bounces_from_two_dead_addresses_cost_the_good_one_nothing(linux_reports):
    with bound("127.0.0.1", 0) as first, bound("127.0.0.1", 0) as second:
        dead = [first.getsockname(), second.getsockname()]
        good, sock = await UdpSocket.open(LOOPBACK, 0), bound("127.0.0.1", 0)
    if linux_reports:  # as Windows always does
        sock.setsockopt(socket.IPPROTO_IP, 11, 1)  # IP_RECVERR
    with closing(good), closing(await UdpSocket.over(sock)) as guest:
        for number in range(20):
            for address in (*dead, ("127.0.0.1", good.port)):
                await guest.send(bytes([number]), address)
        assert [(await good.receive())[0][0] for _ in range(20)] == list(range(20))
        await guest.send(b"?", dead[0])
        await good.send(b"reply", ("127.0.0.1", guest.port))
        assert (await guest.receive())[0] == b"reply"


async def test_a_port_that_the_system_has_reserved_counts_as_busy(monkeypatch):
    def reserving(host, port):
        if port:
            raise OSError(errno.EACCES, "forbidden by its access permissions")
        return bound(host, port)

    monkeypatch.setattr(udp, "bound", reserving)
    with closing(await open_or_any(Lan(LOOPBACK), 19310)) as other:
        assert other.port != 19310
    with pytest.raises(PortBusy, match="reserved"):
        await UdpSocket.open(LOOPBACK, 19310)
