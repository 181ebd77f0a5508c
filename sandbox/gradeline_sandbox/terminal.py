"""A sandboxed command whose standard streams are a pseudo-terminal."""

import fcntl
import os
import struct
import termios

from gradeline_sdk import Ending

from .process import SandboxedProcess

UNLOCK = 0x40045431
"""TIOCSPTLCK, on x86-64 and ARM64."""
IUTF8 = 0x4000


class Terminal:
    """The pseudo-terminal is the sandbox's own, so nothing of the host's is lent to it."""

    def __init__(self, process: SandboxedProcess) -> None:
        """The process must not have begun."""
        self._process = process
        folder = process.open("/dev/pts")
        self.fd = os.open("ptmx", os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK, dir_fd=folder)
        """Reads what the command prints, and takes what is typed. It never blocks."""
        try:
            fcntl.ioctl(self.fd, UNLOCK, struct.pack("i", 0))
            os.chmod("0", 0o666, dir_fd=folder)
            settings = termios.tcgetattr(self.fd)
            settings[0] = settings[0] & ~termios.IXON | IUTF8  # Ctrl-S would look like a hang.
            settings[6][termios.VSUSP] = b"\0"
            termios.tcsetattr(self.fd, termios.TCSANOW, settings)
        except BaseException:
            os.close(self.fd)
            raise

    def resize(self, rows: int, columns: int) -> None:
        termios.tcsetwinsize(self.fd, (rows, columns))

    def poll(self) -> Ending | None:
        """Holds the command to its budget, and tells if it has ended. Call it often."""
        return self._process.poll()

    def close(self) -> None:
        self._process.close()
        os.close(self.fd)
