"""Keeps tarfile from spending minutes on the headers of a small archive."""

import re
import tarfile
from typing import Any, Self

from .limits import Allowance

_EXTENSIONS = (
    *(tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE),
    *(tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK),
)
# Python before 3.11.10 takes quadratic time over a run of digits, and a sparse map has no end.
_SLOW = re.compile(rb"\d{256}|GNU\.sparse")
_BYTES_PER_ENTRY = 256


def bounded_headers(content: bytes, allowance: Allowance) -> type[tarfile.TarInfo]:
    """A TarInfo for this archive that counts extended headers as entries."""

    class Header(tarfile.TarInfo):
        def _proc_member(self, archive: Any) -> Self:
            if self.size < 0 or self.type == tarfile.GNUTYPE_SPARSE:
                raise tarfile.ReadError("unusual header")
            if self.type in _EXTENSIONS:
                allowance.take_entries(self.size // _BYTES_PER_ENTRY)
                start = self.offset + tarfile.BLOCKSIZE
                if _SLOW.search(content, start, start + self.size):
                    raise tarfile.ReadError("unusual header")
            member: Self = super()._proc_member(archive)  # type: ignore[misc]
            return member

    return Header
