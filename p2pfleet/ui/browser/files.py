"""The page's own files, and the headers that they are served with."""

import gzip
import re
from functools import cache
from importlib.resources import files
from pathlib import PurePath

from p2pfleet.report.pages import shared_drawing

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_STYLESHEETS = "board.css", "screens.css", "play.css", "effects.css"  # sent as one, in this order
# Comments that begin a line are a tenth of the download, so they are not sent.
_COMMENT = re.compile(r"^ *(//[^\n]*|/\*.*?\*/)", re.MULTILINE | re.DOTALL)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Under "no-referrer", some browsers would send the page's own requests with no origin.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@cache
def page_files() -> dict[str, tuple[str, bytes]]:
    """Return each file's type and content, by its path. No request reaches the disk."""
    colours, shapes = shared_drawing()
    folder = files("p2pfleet.ui.browser") / "page"
    texts = {
        file.name: _without_comments(file.read_text("utf-8"))
        for file in folder.iterdir()
        if PurePath(file.name).suffix in _TYPES and not file.name.startswith(".")
    }
    texts["index.html"] = texts["index.html"].replace("<!-- shapes -->", shapes)
    texts["style.css"] = colours + "".join(map(texts.pop, _STYLESHEETS))
    return {
        "/" + name.removesuffix("index.html"): (_TYPES[PurePath(name).suffix], text.encode())
        for name, text in texts.items()
    }


def _without_comments(source: str) -> str:
    """Every line keeps its number, so that a browser's errors still point at the right one."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)


@cache
def compressed(body: bytes) -> bytes:
    return gzip.compress(body)
