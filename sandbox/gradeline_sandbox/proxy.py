"""A set-up's only way out of its sandbox: an HTTP proxy, on a socket file, to the allowed hosts.

The sandbox keeps a network of its own, so the database, the queue and the rest of this machine's
network stay out of its reach.
"""

import os
import select
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler
from ipaddress import ip_address
from pathlib import Path
from socketserver import ThreadingUnixStreamServer
from threading import BoundedSemaphore, Thread
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from gradeline_sdk import GraderError

from .authorities import authorities
from .cache import area
from .cell import closing

WEB_PORTS = (80, 443)
MAX_CONNECTIONS = 64
IDLE_SECONDS = 120
POLL_SECONDS = 0.02


@contextmanager
def proxy(hosts: Sequence[str]) -> Iterator[Path]:
    """The folder to mount. Raises GraderError at the end if any host was refused or silent.

    A script may ignore a failed download, and would then leave a grader that gives wrong scores.
    """
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=area("control"))))
        bundles = (Path(each).read_bytes() for each in sorted(authorities(folder)))
        (folder / "authorities.pem").write_bytes(b"\n".join(bundles))
        # A socket's path has room for only 107 bytes.
        address = f"/proc/self/fd/{closing(stack, os.open(folder, os.O_PATH))}/proxy"
        server = stack.enter_context(_Server(address, hosts))
        for path in (folder, *folder.iterdir()):
            path.chmod(0o777 if path.is_socket() else 0o755)
        Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        stack.callback(server.shutdown)
        yield folder
    if server.refused:
        raise GraderError(
            f"The set-up tried to reach {', '.join(sorted(server.refused)[:10])}, which is not "
            "allowed. Put what it downloads among its files, or have the host allowed: by an "
            "administrator on a server's Policy page, or with `gradeline grade --allow-network`."
        )
    if server.silent:
        raise GraderError(f"The set-up could not reach {', '.join(sorted(server.silent)[:10])}.")


def is_allowed(hosts: Sequence[str], host: str, port: int, address: str | None = None) -> bool:
    """A wildcard never stands for a private address, nor a bare name for an unusual port."""
    names = [f"{host}:{port}", *([host] if port in WEB_PORTS else [])]
    patterns = [pattern.lower() for pattern in hosts]
    if any(name in patterns for name in names):
        return True
    fits = any(
        fnmatchcase(name, pattern) and (":" in name) == (":" in pattern)
        for name in names
        for pattern in patterns
    )
    return fits and (address is None or ip_address(address).is_global)


class _Server(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, address: str, hosts: Sequence[str]) -> None:
        super().__init__(address, _Handler)
        self.hosts = hosts
        self.refused: set[str] = set()
        self.silent: set[str] = set()
        self._places = BoundedSemaphore(MAX_CONNECTIONS)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._places.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        with suppress(OSError, ValueError):
            super().finish_request(request, client_address)
        self._places.release()

    def connect(self, host: str, port: int) -> socket.socket | None:
        name = (host if port in WEB_PORTS else f"{host}:{port}")[:200]
        # Even looking a name up would tell its name server something.
        if not is_allowed(self.hosts, host, port):
            self.refused.add(name)
            return None
        with suppress(OSError):
            found = [
                str(it[4][0]) for it in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            ]
            if not all(is_allowed(self.hosts, host, port, address) for address in found):
                self.refused.add(name)
                return None
            for address in found:
                with suppress(OSError):
                    connection = socket.create_connection((address, port), IDLE_SECONDS)
                    self.silent.discard(name)
                    return connection
        self.silent.add(name)
        return None


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    rbufsize = 0
    """So that what follows the headers is left for the relay."""
    timeout = IDLE_SECONDS

    def _forward(self) -> None:
        tunnel = self.command == "CONNECT"
        url = urlsplit(f"//{self.path}" if tunnel else self.path)
        if not (remote := self.server.connect(url.hostname or "", url.port or 80)):
            self.send_error(403, "This host is not allowed, or does not answer")
            return
        with remote:
            if tunnel:
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                target = urlunsplit(("", "", url.path or "/", url.query, ""))
                del self.headers["Connection"], self.headers["Proxy-Connection"]
                lines = [f"{self.command} {target} {self.request_version}", "Connection: close"]
                lines += [f"{name}: {value}" for name, value in self.headers.items()]
                remote.sendall("\r\n".join([*lines, "", ""]).encode("latin-1"))
            _relay(self.connection, remote)

    do_CONNECT = do_GET = do_HEAD = do_POST = _forward

    def log_message(self, format: str, *args: Any) -> None:
        """The set-up's own output tells what it fetched."""


def _relay(one: socket.socket, other: socket.socket) -> None:
    """Until either closes."""
    ends = {one.fileno(): (one, other), other.fileno(): (other, one)}
    poll = select.poll()
    for fd in ends:
        poll.register(fd, select.POLLIN)
    while ready := poll.poll(IDLE_SECONDS * 1000):
        source, target = ends[ready[0][0]]
        if not (data := source.recv(1 << 16)):
            return
        target.sendall(data)
