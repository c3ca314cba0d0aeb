"""Two machines of our own making: network namespaces joined by a cable, with no default route."""

import os
import secrets
import shutil
import subprocess
from contextlib import contextmanager

from tests.support.programs import Program, require


class Box:
    def __init__(self, home):
        self.name = f"fleet-{secrets.token_hex(4)}"
        self.home = home / self.name
        self.prefix = ["ip", "netns", "exec", self.name]

    def ip(self, line):
        subprocess.run(["ip", "-n", self.name, *line.split()], check=True)

    def set_address(self, address):
        self.ip("addr flush dev cable scope global")
        self.ip(f"addr add {address} dev cable " + ("nodad" if ":" in address else "brd +"))

    def drop(self, condition):
        """On the way in: on the way out, sending would fail instead."""
        chain = f"chain in {{ type filter hook input priority 0; {condition} drop; }}"
        script = f"flush ruleset\ntable inet weather {{\n{chain}\n}}\n"
        subprocess.run([*self.prefix, "nft", "-f", "-"], input=script, text=True, check=True)

    def start(self, *arguments, stdin=None):
        env = {"P2PFLEET_BIND": ""}  # every interface here is ours
        return Program(*arguments, stdin=stdin, home=self.home, prefix=self.prefix, env=env)


@contextmanager
def two_boxes(home):
    usable = all(map(shutil.which, ["ip", "nft"])) and os.geteuid() == 0
    require(usable, "network namespaces need root, iproute2 and nftables")
    boxes = []
    try:
        for box in (Box(home), Box(home)):
            made = subprocess.run(["ip", "netns", "add", box.name], capture_output=True, text=True)
            require(made.returncode == 0, f"cannot make a network namespace: {made.stderr}")
            boxes.append(box)
        boxes[0].ip(f"link add cable type veth peer name cable netns {boxes[1].name}")
        for number, box in enumerate(boxes, 1):
            box.set_address(f"10.77.0.{number}/24")
            box.ip("link set lo up")
            box.ip("link set cable up")
        yield boxes
    finally:
        for box in boxes:
            subprocess.run(["ip", "netns", "del", box.name], check=True)
