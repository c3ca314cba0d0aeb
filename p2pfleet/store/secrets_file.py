"""What resuming needs besides the record. Its formats are in docs/developers/formats.md."""

from msgspec.structs import astuple

from p2pfleet.store.settings import LevelName, Port
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Berth
from p2pfleet_protocol.session.effects import Secrets

_Address = tuple[str, Port]


class LocalOpponent(Fields, frozen=True):
    """Who the opponent is, if they are on this machine."""

    level: LevelName | None = None
    friend: str | None = None  # the guest's name, when two share the keyboard

    @property
    def local(self) -> bool:
        return bool(self.level or self.friend)


class SecretsFile(Fields, tag=3, frozen=True):
    secrets: Secrets
    opponent: LocalOpponent
    address: _Address | None  # the host's own port, or where the guest last heard the host
    place: str | None = None  # in a tournament, the stem of the player's place


class _Version2Secrets(Fields, frozen=True):
    seat: Seat
    pairing: Bytes32
    secret: Bytes32
    offer: bytes | None
    berths: tuple[Berth, ...] | None
    resigning: bool
    dropped: bytes


class _Version2(Fields, tag=2, frozen=True):
    secrets: _Version2Secrets
    opponent: LocalOpponent
    address: _Address | None


class _Version1(Fields, tag=1, frozen=True):
    seat: Seat
    pairing: Bytes32
    secret: Bytes32
    level: LevelName | None
    address: _Address | None
    offer: bytes | None
    berths: tuple[Berth, ...] | None
    resigning: bool


class NewerSecrets(Malformed):
    pass


def read_secrets(data: bytes) -> SecretsFile:
    """Of any version so far. Raises `Malformed`.

    Versions 1 and 2 have no seed. The session draws one when it resumes.
    """
    # Every version is a short array that begins with its number, so that is the second byte.
    if b"\x04" <= data[1:2] < b"\x80" and data[0] >> 4 == 9:
        raise NewerSecrets
    file: SecretsFile | _Version2 | _Version1 = decode(data, SecretsFile | _Version2 | _Version1)
    if isinstance(file, SecretsFile):
        return file
    if isinstance(file, _Version2):
        return SecretsFile(Secrets(*astuple(file.secrets)), file.opponent, file.address)
    secrets = Secrets(file.seat, file.pairing, file.secret, file.offer, file.berths, file.resigning)
    return SecretsFile(secrets, LocalOpponent(file.level), file.address)
