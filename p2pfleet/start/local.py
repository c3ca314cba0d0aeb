"""Two seats in one program, which exchange the same signed entries as on a network."""

import asyncio
from contextlib import closing
from dataclasses import replace

from p2pfleet.play.channel import LocalChannel
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.controls import Wish
from p2pfleet.play.keeper import Resumption
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.store.folder import Store
from p2pfleet.store.records import ID_DIGITS, stem_of
from p2pfleet.store.secrets_file import Company
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.offers import Terms


async def play_locally(
    machine: Machine,
    host: Side,
    guest: Side,
    guests_store: Store,
    start: Terms | Resumption,
    company: Company,
) -> Outcome:
    """The guest stays until the host leaves. The outcome is the host's."""
    pairing, guests_start = machine.entropy(32), None
    if isinstance(start, Resumption):
        pairing = start.stored.file.secrets.pairing
        if match := start.stored.audit.match:
            journal = guests_store.journal(stem_of(match, Seat.GUEST))
            try:
                guests_start = Resumption(journal, await machine.aside(journal.load))
            except BaseException:
                journal.close()
                raise
    ours, theirs = LocalChannel.pair(pairing)
    hosts_runner = Runner(machine, host, ours, start, company)
    guests_machine = replace(machine, store=guests_store)
    guests_runner = Runner(guests_machine, guest, theirs, guests_start, company)
    playing = asyncio.create_task(guests_runner.run())
    playing.add_done_callback(lambda _: host.controls.send(Wish.LEAVE))
    try:
        outcome = await hosts_runner.run()
    finally:
        guest.controls.send(Wish.LEAVE)
        failure = (await playing).failure
    clear_guests(machine.store)
    return replace(outcome, failure=outcome.failure or failure)


def clear_guests(store: Store) -> None:
    """A guest on this machine keeps its side of a match only while the host can resume theirs."""
    resumable = {path.stem[:ID_DIGITS] for path in store.secret_files()}
    for its in (store.computer(), *store.friends()):
        for stem in {path.stem for path in (*its.secret_files(), *its.record_files())}:
            if stem[:ID_DIGITS] not in resumable and not its.in_use(stem):
                with closing(its.journal(stem)) as journal:
                    journal.forget()
                    its.disk.remove(journal.record)
