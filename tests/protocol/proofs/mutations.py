"""Takes out one check at a time, and sees a test fail: `python -m tests.protocol.proofs.mutations`.

Nearly any change to a statement changes the bytes of a proof, which would fail the vectors and show
nothing. So each change here is made for prover and checker alike, and must fail the test that is
named with it: one that attacks what the check defends.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[3]

RING, FLEET, ANSWER = (f"proofs/test_{name}.py" for name in ("ring", "fleet", "answer"))
CHEATS, LEAKS, SIGNER, VERSIONS, REFEREE = (
    f"fairplay/test_{name}.py"
    for name in ("cheats", "leaks", "signer", "second_versions", "referee")
)

# For each source file: the text, what replaces it, the test file, and pytest's -k.
# fmt: off
MUTATIONS = {
    "proofs/group.py": [
        ("n % ORDER == 0 or p == IDENTITY", "p == IDENTITY", RING, "may_be_the_identity"),
        ("n % ORDER == 0 or p == IDENTITY", "n % ORDER == 0", RING, "identity_is_a_zero"),
        ("if n % ORDER == 0:", "if False:", CHEATS, "proof and zeros"),
    ],
    "proofs/ring.py": [
        ("not is_point(point := self._word())", "not (point := self._word())", RING, "subgroup"),
        ("if e != first:", "if False:", RING, "no_zero"),
        (">= ORDER:", "< 0:", RING, "unreduced_scalar"),
        ("self._read > len(self._proof)", "False", RING, "cut_short"),
        ("self._read < len(self._proof)", "False", RING, "left_over"),
        ("option.point for option in options", "[]", RING, "adapted"),
        ('self._absorb("word", sealed.point)', "pass", RING, "challenge_depends"),
        ('self._absorb("word", scalar_word(scalar))', "pass", RING, "challenge_depends"),
        ('self._absorb("challenge", b"")', "pass", RING, "challenge_depends"),
        ('"link", self._state,', '"link",', RING, "other_context"),
        ("self.zero(*(chosen - option for option in options))", "pass", RING, "only_its_options"),
        ('"nonce", self._state, i', '"nonce", i', RING, "used_twice"),
        ('"nonce", self._state, i', '"nonce", self._state', RING, "used_twice"),
    ],
    "proofs/fleet.py": [
        ("party.zero(count, count - ONE)", "pass", FLEET, "overlapping"),
        ("party.zero(board - total(ships))", "pass", FLEET, "over_the_edge"),
        ("margin=0 if rules.touching else 1", "margin=0", FLEET, "honest_prover_cannot"),
        ("* z[j]", "", FLEET, "another_layer"),
        ("party.one_of(rows, squares[0].row)", "party.seal(rows[squares[0].row].value)",
         FLEET, "left_out and row"),
        ("party.one_of([y[c] * in_row[s] for c in range(rules.columns)], squares[0].column)",
         "party.seal(y[squares[0].column] * in_row[s].value)", FLEET, "left_out and column"),
        ("party.one_of([across, down], direction_of(squares) is Direction.DOWN)",
         "party.seal([across, down][direction_of(squares) is Direction.DOWN].value)",
         FLEET, "left_out and direction"),
        ("y = _powers(party.challenge(), rules)", "y = x", FLEET, "changed_or_moved"),
        ("TAG_BASE = 32", "TAG_BASE = 16", ANSWER, "never_carries"),
    ],
    "proofs/answer.py": [
        ("party.zero(total(board.marks[q] for q in salvo) - public(answer.hits))", "pass",
         ANSWER, "true_count"),
        ("party.zero(board.marks[q] - public(mark_of(result)))", "pass", ANSWER, "each_mark"),
        ("salvo if answer.hits else ()", "()", ANSWER, "hidden and count"),
        ("salvo if answer.hits else ()", "salvo[:1]", ANSWER, "hidden and count"),
        ("tuple(q for q in salvo if results[q].hit)", "()", ANSWER, "hidden and plain"),
        ("{*known.shot, *salvo}", "{*salvo}", ANSWER, "hidden"),
        ("{*known.shot, *salvo}", "{*known.shot}", ANSWER, "hidden"),
        ("range(1, rules.ships[s].length + 1)]", "(*range(1, rules.ships[s].length + 1), 0)]",
         ANSWER, "hide_another"),
        ("party.one_of(options, digit - 1)", "party.seal(digit * TAG_BASE**s)",
         ANSWER, "hide_another"),
        ("party.zero(unshot - total(left))", "pass", ANSWER, "announced_sunk"),
    ],
    "fairplay/commitments.py": [
        ("len(body.marks) != due or ", "", CHEATS, "mark and many"),
        (" or any(mark >= len(results) for mark in body.marks)", "", CHEATS, "rules and lack"),
        ("    check_sunk_list(rules, asked, body)\n", "", CHEATS, "listed and twice"),
        ("        checker.finish()\n    except", "    except", CHEATS, "byte and spare"),
        ("checker.finish()\n        except", "pass\n        except", CHEATS, "word and spare"),
        ("if self._scope.coin_hash(toss) != self.commit.coin", "if False",
         CHEATS, "coin and share"),
        ("if answer.results and answer.hits !=", "if False and 0 !=", CHEATS, "false and count"),
        ("        check_not_sunk_before(asked.known, turn)\n", "", CHEATS, "sunk and twice"),
        ("if not trusted:", "if False:", CHEATS, "false and hit"),
        ("if self._rules.answers is Answers.NAMED:", "if False:", CHEATS, "hidden and sinking"),
        ("reveal.secret) != self.commit.fleet", "reveal.secret) is None",
         CHEATS, "moved and reveal"),
        ("check_fleet(self._rules, fleet)", "pass", CHEATS, "hash and alone"),
        ("check_truth(self._rules, fleet, turn, truth)", "pass", CHEATS, "forge_proofs"),
        ("if not self._follow_from(fleet, reveal.secret)", "if False",
         CHEATS, "another and secret"),
        ('"fleet-proof", self.match,', '"fleet-proof",', CHEATS, "copied"),
        ("self.seat.value, fleet_hash)", "fleet_hash)", CHEATS, "copied"),
        ("self.seat.value, fleet_hash)", "self.seat.value)", CHEATS, "another and hash"),
        ('"answer-proof", self.entry,', '"answer-proof",', LEAKS, "two_branches"),
        (", answer.hits, answer.sunk, marks_of(answer))", ")", ANSWER, "whole_claim"),
        ('"proof-key", self.fleet.berths', '"proof-key"', LEAKS, "one_secret"),
    ],
    "fairplay/referee.py": [
        ("commitments.check_fleet()", "pass", CHEATS, "overlapping"),
        ("if rival or entry.seat", "if entry.seat", CHEATS, "opponent and place"),
        ("rival or entry.seat is not self.owed", "rival", CHEATS, "second and shot"),
    ],
    "fairplay/chain.py": [
        ("elif not trusted:", "elif False:", REFEREE, "not_signed_and_chained"),
        ("and not self.format.second_version_convicts", "and False", VERSIONS, "is_noise"),
        ("return None\n            self._check_signed(entry)", "return None",
         VERSIONS, "nothing_else"),
    ],
    "fairplay/signer.py": [
        ("return same_key and ", "return ", SIGNER, "another_key"),
        (" and self.can_open_its_commitment()", "", SIGNER, "another_fleet"),
    ],
}
# fmt: on

_A_TEST_FAILED = 1


def noticed(file, text, replacement, tests, selection):
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "p2pfleet_protocol")
        shutil.copytree(ROOT / "protocol" / package.name, package)
        source = (package / file).read_text("utf-8")
        assert source.count(text) == 1, f"{file} has {source.count(text)} of {text!r}"
        (package / file).write_text(source.replace(text, replacement), "utf-8")
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-qx",
            f"tests/protocol/{tests}",
            "-k",
            selection,
        ]
        environment = os.environ | {"PYTHONPATH": folder}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    failure = next((line for line in done.stdout.splitlines() if line.startswith("FAILED")), "")
    print(f"{file}: {text[:60]!r}\n    {failure or 'NOT NOTICED'}", flush=True)
    return done.returncode == _A_TEST_FAILED


if __name__ == "__main__":
    files = sys.argv[1:] or MUTATIONS
    results = [noticed(file, *mutation) for file in files for mutation in MUTATIONS[file]]
    print(f"{sum(results)} of {len(results)} changes failed a test")
    sys.exit(not all(results))
