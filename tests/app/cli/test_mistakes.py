"""Bad input gets one clear sentence, a hint and the right exit code, and costs nothing."""

import io
import socket
import threading
import zipfile

import pytest

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.packets import Reason, Refusal, Step, read_packet
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.programs import Program, run
from tests.support.records import json_of


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("play --grid 3x3", 2, "4 to 26 rows"),
        ("play --grid big", 2, "not a grid size"),
        ("play --grid 4x4 --ships 1,1,1,1,1 --no-touch", 2, "without touching"),
        ("play --ships hit:2", 2, "which is an answer"),
        ("play --rules russian --shots 3", 2, "only with one shot"),
        ("play --rules chess", 2, "salvo-advanced"),
        ("play --fleet a1h,a1v,c1h,d1h,e1h", 2, "The Battleship overlaps the Carrier"),
        ("play --name " + "x" * 25, 2, "at most 24 characters"),
        ("play --record no/such/folder.fleet", 2, "no folder"),
        ("play --timeout nan", 2, "number of seconds"),
        ("arena easy hard --move-time 1e12", 2, "limit of 1,000,000 seconds"),
        ("arena easy hard --game 3", 2, "give --seed"),
        ("play --timeout 99999:00", 2, "limit of 1,000,000 seconds"),
        ("play --grid 4x4 --ships 2 --shots 16", 2, "Whoever starts would win"),
        ("play --fleet fleet.txt", 2, "Cannot read fleet.txt"),
        ("play --clock 4", 2, "5 to 600 whole seconds"),
        ("host --clock 10:01", 2, "not 601"),
        ("play --bot x --auto easy", 2, "--bot or --auto, not both"),
        ("play --friend Bo --level medium", 2, "--friend or --level, not both"),
        ("play --friend Bo --bot x", 2, "--friend or --bot, not both"),
        ("play --move-time 3", 2, "is for --bot"),
        ("host --open --code 123456", 2, "not both"),
        ("host --port 70000", 2, "65535"),
        ("host --bind nonsense", 2, "not an IP address"),
        ("join 127.0.0.1:70000", 2, "ports run from 1 to 65535"),
        ("join 127.0.0", 2, "not an IP address"),
        ("join 127.0.0.1 --code 12", 2, "six digits"),
        ("join ::1", 1, "cannot be reached from 127.0.0.1"),
        ("resume", 1, "no unfinished match"),
        ("resume abc --discard", 1, "No unfinished match starts with"),
        ("verify missing.fleet", 1, "no file or match called missing.fleet"),
        ("verify last", 1, "No match has been played"),
        ("standings", 2, "RECORD"),
        ("replay pyproject.toml", 4, "not a p2pfleet record"),
        ("sheet", 2, "--output"),
        ("shoot", 2, "No such command"),
    ],
)
def test_a_mistake_is_one_sentence_and_a_hint(command, line, code, cause):
    exited, out, err = command(*line.split())
    sentence, _hint = err.splitlines()
    assert (exited, out, cause in sentence) == (code, "", True), err


@pytest.mark.parametrize("line", ["play --fleet A1 across, C1 down", "host --code 1234 5678"])
def test_an_unquoted_secret_is_not_repeated(command, line):
    code, _, err = command(*line.split())
    assert (code, "Put quotes" in err, line.split()[-1] in err) == (2, True, False)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\ufeffa1 h\r\na1 v\r\n".encode(), "The Destroyer overlaps the Cruiser"),
        (b"a1 h\ra1 v", "The Destroyer overlaps the Cruiser"),
        ("a1 h\r\na1 v".encode("utf-16"), "The Destroyer overlaps the Cruiser"),
        ("a1 h\r\na1 v".encode("utf-16-le"), "Save it as UTF-8"),
        (zipped({"xl/workbook.xml": "<x/>" * 20_000}), "Save it as CSV or as plain text"),
        (rb"{\rtf1\ansi a1 h\par c1 h\par}", "Save it as CSV or as plain text"),
        ("a1–a3".encode("cp1252"), "Save it as UTF-8"),
        (b" \n", "is empty"),
        (b"a1 h\n" * 4000, "limit of 16,000"),
    ],
    ids=range(9),
)
def test_a_fleet_file_is_read_or_its_fault_is_named(command, tmp_path, data, cause):
    (file := tmp_path / "my fleet").write_bytes(data)
    code, _, err = command("play", "--ships", "3,2", "--fleet", file)
    assert (code, cause in err) == (2, True), err


def test_without_a_terminal_the_bare_command_is_the_help(command):
    code, out, _ = command()
    assert (code, "verify" in out, "Usage" in out) == (0, True, True)


def test_words_are_read_whatever_their_case_and_spacing(command):
    assert command("RULES", " Salvo Advanced")[1] == command("rules", "salvo-advanced")[1]
    assert "not which squares hit" in command("rules", "salvo_advanced")[1]


def test_a_report_never_overwrites_a_record(command, tmp_path):
    (record := tmp_path / "a.fleet").write_bytes(
        data := (VECTORS / "incomplete.fleet").read_bytes()
    )
    assert (command("report", record, "-o", record)[0], record.read_bytes()) == (2, data)


def test_an_output_file_may_be_under_a_tilde_that_the_shell_left(command, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert command("sheet", "--output=~/sheet.html")[0] == 0
    assert (tmp_path / "sheet.html").is_file()


@pytest.fixture
def listener():
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        sock.settimeout(30)
        yield sock


def test_a_busy_port_is_named(command, listener):
    port = listener.getsockname()[1]
    code, _, err = command("host", "--port", port)
    assert (code, err.splitlines()[0]) == (1, f"UDP port {port} is in use.")


def test_an_absent_host_is_named_with_its_port_and_what_to_check(command, listener):
    port = listener.getsockname()[1]
    code, _, err = command("join", f"localhost:{port}", "--timeout", "0.3")
    assert (code, f"127.0.0.1, UDP port {port}" in err, "firewall" in err) == (1, True, True)


def test_another_protocol_version_is_named(command, listener):
    def refuse():
        hello, source = listener.recvfrom(2000)
        refusal = Refusal(read_packet(hello).ticket, Step.HELLO, Reason.VERSION, 7)
        listener.sendto(encode(refusal), source)

    threading.Thread(target=refuse).start()
    code, _, err = command("join", f"127.0.0.1:{listener.getsockname()[1]}")
    assert (code, "protocol version 7" in err) == (1, True)


def test_a_home_that_cannot_be_written_stops_a_host_before_it_listens(command, home):
    home.write_text("a file where the folder should be")
    code, out, err = command("host", "--port", 0)
    assert (code, out, err.startswith("Cannot save to")) == (1, "", True)


def test_a_refused_line_costs_no_turn(command):
    lines = [
        b"a1 h",
        b"\xef\xbb\xbfrandom",
        b"A0",
        b"k1",
        b"\xff\xfe",
        b"x" * 9000,
        b"",
        b"say",
        b"b 7",
    ]
    played = command("play", "--first", "host", stdin=b"\r\n".join([*lines, b"7B", b"c3"]))
    for cause in [
        "not placed",
        "columns run",
        "rows run",
        "neither a row",
        "limit of",
        "shot before",
    ]:
        assert played.out.count(cause) == 1, cause
    (found,) = json_of("verify", "last")
    own = [turn["squares"] for turn in found["turns"] if turn["by"] == "host"]
    assert (played.code, own) == (3, [["B7"], ["C3"]])


def test_a_fleet_that_does_not_fit_the_hosts_rules_keeps_the_match():
    red = Program(
        "host", "--port", 0, "--grid", "4x4", "--ships", "2", "--first", "host", stdin="\nresign\n"
    )
    blue = run(*red.join_arguments, "--fleet", "a1 h, b1 h")
    assert (blue.code, "2 ships, but the fleet has 1" in blue.err) == (2, True)
    assert (run("resume", "--fleet", "a1 h").code, red.finish()) == (0, 0)
