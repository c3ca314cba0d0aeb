"""Machines of our own making: network namespaces that reach only each other."""

import ctypes
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.programs import Program, require, wait_until

_SO_RCVBUFFORCE = 33


def adding(address, adapter):
    """For `Box.ip`. Without `nodad`, an IPv6 address would be unusable for a moment."""
    return f"addr add {address} dev {adapter} " + ("nodad" if ":" in address else "brd +")


class Box:
    def __init__(self, home):
        self.name = f"fleet-{secrets.token_hex(4)}"
        self.home = home / self.name
        self.prefix = ["ip", "netns", "exec", self.name]

    def ip(self, *lines):
        command = ["ip", "-n", self.name, "-batch", "-"]
        done = subprocess.run(
            command, input="\n".join(lines), text=True, stdout=subprocess.PIPE, check=True
        )
        return done.stdout

    def plug_in(self, number):
        self.ip(
            f"addr add 10.77.0.{number}/24 dev cable brd +", "link set lo up", "link set cable up"
        )

    def add_adapter(self, name, address):
        """One that is up, and leads to no other machine."""
        self.ip(
            f"link add {name} type veth peer name {name}-far",
            f"link set {name}-far addrgenmode none",
            f"link set {name}-far up",
            adding(address, name),
            f"link set {name} up",
        )
        self.until_up(name)

    def until_up(self, adapter):
        wait_until(lambda: "state UP" in self.ip(f"link show {adapter}"))

    @contextmanager
    def inside(self):
        """This thread is on that machine meanwhile. A socket stays where it was opened."""

        def enter(namespace):
            assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0

        with (
            Path("/proc/thread-self/ns/net").open("rb") as home,
            Path("/run/netns", self.name).open("rb") as there,
        ):
            enter(there)
            try:
                yield
            finally:
                enter(home)

    def set_address(self, address):
        self.ip("addr flush dev cable scope global")
        if address:
            self.ip(adding(address, "cable"))

    @contextmanager
    def capture(self, adapter):
        """Gives a list that, afterwards, holds every frame that came in on that adapter."""
        frames, every_protocol = [], 3
        with self.inside():
            sock = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)
        with sock:
            sock.setsockopt(socket.SOL_SOCKET, _SO_RCVBUFFORCE, 2**23)
            sock.bind((adapter, every_protocol))
            yield frames
            with suppress(BlockingIOError):
                while True:
                    frame, (_, _, kind, *_) = sock.recvfrom(2**16, socket.MSG_DONTWAIT)
                    frames += [frame] * (kind != socket.PACKET_OUTGOING)

    def drop(self, condition, hook="input"):
        """On the way in, it is lost. On the way out, sending fails."""
        chain = f"chain in {{ type filter hook {hook} priority 0; {condition} drop; }}"
        script = f"flush ruleset\ntable inet weather {{\n{chain}\n}}\n"
        subprocess.run([*self.prefix, "nft", "-f", "-"], input=script, text=True, check=True)

    def start(self, *arguments, stdin=None, **more):
        env = {"P2PFLEET_BIND": ""}  # every interface here is ours
        return Program(*arguments, stdin=stdin, home=self.home, prefix=self.prefix, env=env, **more)


@contextmanager
def made_boxes(home, count):
    usable = all(map(shutil.which, ["ip", "nft"])) and os.geteuid() == 0
    require(usable, "network namespaces need root, iproute2 and nftables")
    boxes = []
    try:
        for box in (Box(home) for _ in range(count)):
            made = subprocess.run(["ip", "netns", "add", box.name], capture_output=True, text=True)
            require(made.returncode == 0, f"cannot make a network namespace: {made.stderr}")
            boxes.append(box)
            with box.inside():  # or IPv6 addresses would be unusable for their first two seconds
                Path("/proc/sys/net/ipv6/conf/default/accept_dad").write_text("0", "ascii")
        yield boxes
    finally:
        for box in boxes:
            subprocess.run(["ip", "netns", "del", box.name], check=True)


@contextmanager
def two_boxes(home):
    """Joined by a cable."""
    with made_boxes(home, 2) as boxes:
        boxes[0].ip(f"link add cable type veth peer name cable netns {boxes[1].name}")
        for number, box in enumerate(boxes, 1):
            box.plug_in(number)
        for box in boxes:
            box.until_up("cable")
        yield boxes


@contextmanager
def switched_boxes(home, count):
    """Joined by a switch."""
    with made_boxes(home, count + 1) as (switch, *boxes):
        switch.ip("link add switch up type bridge mcast_snooping 0")
        for number, box in enumerate(boxes, 1):
            switch.ip(
                f"link add port{number} type veth peer name cable netns {box.name}",
                f"link set port{number} master switch up",
            )
            box.plug_in(number)
        for box in boxes:
            box.until_up("cable")
        yield boxes
