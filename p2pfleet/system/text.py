"""Turns bytes into text. It is UTF-8, unless a byte-order mark says that it is UTF-16.

That is what PowerShell's `>` and Notepad's "Unicode" write.
"""

import codecs
from typing import BinaryIO

_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def encoding_of(start: bytes) -> str:
    """Return the codec for text that begins with these bytes. Either codec drops its mark."""
    return "utf-16" if start.startswith(_UTF_16_MARKS) else "utf-8-sig"


class Characters:
    """Reads a stream one character at a time, so that nothing beyond a line is taken from it."""

    def __init__(self, stream: BinaryIO, encoding: str | None = None) -> None:
        self._stream = stream
        self._decoder = _decoder(encoding) if encoding else None
        self._decoded = ""

    def read(self) -> str:
        """Return the next character, or an empty string at the end of the stream."""
        while not self._decoded and (data := self._stream.read(1)):
            if self._decoder is None:
                if not data.isascii():  # it may be half a mark, and cannot be a whole line
                    data += self._stream.read(1)
                self._decoder = _decoder(encoding_of(data))
            self._decoded = self._decoder.decode(data)
        character, self._decoded = self._decoded[:1], self._decoded[1:]
        return character


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("replace")
