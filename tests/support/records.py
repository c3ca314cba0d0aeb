"""Records on disk, and the commands that read them, run in this process."""

import json
import os
from dataclasses import replace

from click.testing import CliRunner

from p2pfleet.cli.main import cli
from p2pfleet.store.folder import Store
from p2pfleet.store.records import stem_of
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import name_ships
from tests.support.duel import GUEST, HOST, KEYS, NEW_YEAR, SMALL, Duel, key_from, squares

ONE_SHIP = replace(SMALL, ships=name_ships([2]))
STRANGER = KEYS | {GUEST: key_from("stranger")}
IN_THE_CORNER = Fleet((squares("A1 A2"),))


def keys_of(host, guest):
    return {
        "keys": {HOST: key_from(host), GUEST: key_from(guest)},
        "names": {HOST: host, GUEST: guest},
    }


def scripted(shots, seed=0, entries=None, **options):
    """Both hide one ship at A1 and A2, and fire these shots by turns, the host first."""
    options = {"time": NEW_YEAR + seed} | options
    duel = Duel(ONE_SHIP, seed, first=HOST, fleets=dict.fromkeys(KEYS, IN_THE_CORNER), **options)
    script = iter(squares(shots))
    duel.aim = lambda knowledge, allowance: (next(script),)
    return duel.play(entries)


def won_by(seat, seed=0, **options):
    """In two shots."""
    return scripted("A1 D4 A2" if seat is HOST else "D4 A1 D3 A2", seed, **options)


def keep(home, duel, seat=HOST, tail=b"", saved=None):
    """In the data folder of whoever has the host's usual key, as if played when it was offered."""
    (home / "records").mkdir(parents=True, exist_ok=True)
    if not (identity := home / "identity.key").exists():
        identity.write_bytes(KEYS[HOST].private_bytes_raw())
    path = home / "records" / f"{stem_of(duel.referee.chain.match, seat)}.fleet"
    path.write_bytes(duel.record + tail)
    os.utime(path, (saved or duel.referee.offer.time,) * 2)
    return path


def fill(home):
    """Against Blue: won, lost, left owing, and cheated. Then a win against another Blue."""
    keep(home, won_by(HOST, 1))
    keep(home, won_by(GUEST, 2))
    keep(home, scripted("A1", 3, entries=8))
    cheated = scripted("", 4, entries=6)
    keep(home, cheated, tail=cheated.forge(GUEST, b""))
    keep(home, won_by(HOST, 5, keys=STRANGER))
    return Store(home)


def invoke(*arguments, **options):
    """The result has `stdout`, `stderr` and `code`. A `Failure` is raised, not told."""
    result = CliRunner().invoke(
        cli, list(map(str, arguments)), standalone_mode=False, catch_exceptions=False, **options
    )
    result.code = result.return_value or 0
    return result


def json_of(command, *arguments, **options):
    lines = invoke(command, "--json", *arguments, **options).stdout.splitlines()
    objects = list(map(json.loads, lines))
    return objects if command == "verify" else objects[0]


def party(folder):
    """Ann beats Bo and Cy, Di cheats against Bo, Cy stalls against Di, and Ann has not met Di."""
    folder.mkdir()
    ann_bo = won_by(HOST, 1, **keys_of("Ann", "Bo"))
    cy_ann = scripted("D4 D4 D3 D3 C1 A1 C2 A2", 2, **keys_of("Cy", "Ann"))
    bo_di = scripted("", 3, entries=6, **keys_of("Bo", "Di"))
    files = {
        "1-ann": ann_bo.record,
        "1-bo": ann_bo.record,
        "1-early": record_of(ann_bo.raws[:8]),
        "1-torn": ann_bo.record[:-5],
        "2": cy_ann.record,
        "3-bo": bo_di.record + bo_di.forge(GUEST, b""),
        "3-di": bo_di.record,
        "4": scripted("A1", 4, entries=8, **keys_of("Di", "Cy")).record,
        "junk": b"junk",
    }
    for name, data in files.items():
        (folder / f"{name}.fleet").write_bytes(data)
    return folder
