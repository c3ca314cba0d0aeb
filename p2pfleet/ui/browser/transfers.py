"""Files on their way between a page and the seat's own stack of pages.

No request names a match or a path. A seat can fetch only what one of its own commands has made, and
can send files only while its page asks for them.
"""

import io
from urllib.parse import quote

import msgspec
from aiohttp import web

from p2pfleet.model.blocks import FileChooser
from p2pfleet.model.lines import problem
from p2pfleet.model.page import PageStack
from p2pfleet.records.inputs import File
from p2pfleet_protocol.encoding import Natural
from p2pfleet_protocol.game.names import printable

MOST_IN_ALL = 128 * 2**20  # bytes, which hold nearly 2,000 records of a classic match
_TOO_MUCH = (
    f"These files come to more than {MOST_IN_ALL // 2**20} MiB. "
    "Check fewer at a time, or give their folder to `p2pfleet verify`."
)
_NOT_CHECKED = "Nothing was checked. Make it readable, or choose the other files by themselves."
_NOT_WHOLE = "The files did not arrive whole. Choose them again."


def download(stack: PageStack) -> web.Response:
    """Hand over the oldest file that waits, if any does."""
    if not stack.downloads:
        return web.Response(status=204)
    file = stack.downloads.pop(0)
    stack.changed()
    headers = {"File-Name": quote(file.name), "Cache-Control": "no-store"}
    return web.Response(body=file.data, content_type="application/octet-stream", headers=headers)


async def upload(request: web.BaseRequest, stack: PageStack) -> web.Response:
    """Give the files in a request to the top page that asks for files.

    The body is one line of JSON with each file's name and size, and then the files end to end. If
    they are too large, the page sends only that line. A file that it cannot open has no size.
    """
    asking = (
        (page, block)
        for page in reversed(stack.pages)
        for block in page.blocks()
        if isinstance(block, FileChooser)
    )
    page, chooser = next(asking, (None, None))
    if not (page and chooser):
        return web.Response(status=403)
    if not 0 < (request.content_length or 0) <= 2 * MOST_IN_ALL:
        return web.Response(status=413)
    listing, _, data = (await request.content.read()).partition(b"\n")
    try:
        listed = msgspec.json.decode(listing, type=list[tuple[str, Natural | None]])
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return web.Response(status=400)
    total = sum(size or 0 for _, size in listed)
    if unopened := [name for name, size in listed if size is None]:
        page.tell(problem(f"The browser could not open {printable(unopened[0])}. {_NOT_CHECKED}"))
    elif total > MOST_IN_ALL or total != len(data):
        page.tell(problem(_TOO_MUCH if total > MOST_IN_ALL else _NOT_WHOLE))
    elif page in stack.pages:
        stream = io.BytesIO(data)
        chooser.take([File(name, stream.read(size)) for name, size in listed])
        stack.changed()
    return web.Response(status=204)
