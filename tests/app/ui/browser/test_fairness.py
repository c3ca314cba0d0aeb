"""Checking files and trying to cheat, in a real browser."""

from p2pfleet.records.inputs import MOST_READ
from tests.app.ui.browser.driving import serve
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.records import json_of

LIE = VECTORS / "cheat-false-answer.fleet"
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
REFUSE_TO_OPEN = """() => {
  const read = DataTransferItem.prototype.webkitGetAsEntry;
  DataTransferItem.prototype.webkitGetAsEntry = function () {
    const folder = read.call(this);
    folder.getFile("lie.fleet", {}, (file) => {
      Object.getPrototypeOf(file).file = (_, refuse) => refuse(new DOMException("no"));
    });
    return folder;
  };
}"""


def test_a_cheat_is_dragged_caught_downloaded_and_convicted_again_when_dropped(visit, tmp_path):
    program = serve("cheat", "overlap", "--record", kept := tmp_path / "kept.fleet")
    player = visit(program.address).at("cheat")
    player.press("Lock stacked ships")
    player.reads("First move one ship onto the other.")
    cruiser, destroyer = (hull.bounding_box() for hull in player.page.locator(".stage .hull").all())
    player.page.mouse.move(destroyer["x"] + 20, destroyer["y"] + 20)
    player.page.mouse.down()
    player.page.mouse.move(cruiser["x"] + 20, cruiser["y"] + 20, steps=4)
    player.page.mouse.up()
    player.press("Lock stacked ships")
    player.reads("Caught!")
    with player.page.expect_download() as download:
        player.press("Download the record")
    record = download.value.path().read_bytes()
    player.press("Try another way")
    player.at("ways").press("Back")
    assert (program.finish(), kept.read_bytes()) == (0, record)

    checker = visit(serve("verify").address)
    checker.reads("Choose files")
    checker.page.evaluate(DROP, ["<b>mine</b>.fleet", list(record)])
    checker.at("verdict").reads(json_of("verify", kept)[0]["summary"])
    checker.reads("<b>mine</b>.fleet: cheated.")


def drop(player, folder):
    session = player.context.new_cdp_session(player.page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def test_a_dropped_file_that_cannot_be_opened_is_named(visit, tmp_path):
    (folder := tmp_path / "evening").mkdir()
    (folder / "lie.fleet").write_bytes(LIE.read_bytes())
    player = visit(serve("verify").address)
    player.reads("Choose files")
    # No permission keeps a file from root, so the browser's refusal is imitated.
    player.page.evaluate(REFUSE_TO_OPEN)
    drop(player, folder)
    player.reads("The browser could not open evening/lie.fleet.")


def test_a_dropped_folder_is_checked_at_every_depth(visit, tmp_path):
    (inner := tmp_path / "evening" / "later").mkdir(parents=True)
    (inner / "lie.fleet").write_bytes(LIE.read_bytes())
    (inner.parent / "fair.fleet").write_bytes(
        (VECTORS / "format-2/fair-classic.fleet").read_bytes()
    )
    (inner.parent / "notes.txt").write_text("not a record")
    player = visit(serve("verify").address)
    player.reads("Choose files")
    drop(player, inner.parent)
    player.reads("lie.fleet: ")
    verdicts = player.page.locator(".choice b").all_text_contents()
    assert verdicts == ["fair", "cheated"]


def test_chosen_files_get_the_verdict_of_verify_even_if_they_are_huge(visit, tmp_path):
    (huge := tmp_path / "huge.fleet").write_bytes(LIE.read_bytes() + bytes(3 * MOST_READ))
    program = serve("verify", LIE)
    player = visit(program.address)
    for file in LIE, huge:
        if file is huge:
            player.page.set_input_files("input[type=file]", file)
        player.at("verdict").reads(json_of("verify", file)[0]["summary"])
        player.press("Back")
    player.at("sheet").press("Back")
    assert program.finish() == 5
