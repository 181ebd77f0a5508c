"""The two kinds of host: a whole server, and one that only grades."""

import errno
import http.client
import secrets
import select as polling
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from gradeline_sandbox import Sandbox
from gradeline_sdk import GraderError
from pydantic import TypeAdapter
from sqlalchemy import select

from ..accounts.models import User
from ..database import Database
from ..errors import SetupError
from ..logs import configure_logs
from ..operations.flags import is_demo
from ..settings import Settings
from ..terminals.handover import open_channel
from ..workbench.bundles import keep_trying_to_install
from .children import Child, supervise
from .roles import cores
from .valkey import private_redis_url, private_valkey

SILENT_CLIENT_SECONDS = 60


def check_real_data(settings: Settings) -> bool:
    """Refuses a demo's data, and tells whether there is an administrator yet."""
    with closing(Database(settings)) as database, database.read() as session:
        if is_demo(session):
            raise SetupError(
                "This is a demo's data, in which anyone can enter as the instructor. "
                "Run `gradeline demo` on it, or choose another folder with --data."
            )
        return session.scalar(select(User.id).where(User.is_admin).limit(1)) is not None


def serve(
    settings: Settings,
    host: str,
    port: int,
    workers: int | None = None,
    on_ready: Callable[[str], None] = print,
) -> None:
    """Runs until Ctrl-C or SIGTERM. Once the server answers, a thread calls `on_ready(url)`."""
    configure_logs(settings, "supervisor")
    sender, receiver = open_channel()
    with sender, receiver, settings.exclusive_use(), _listen(host, port) as listener:
        Database(settings).close()
        services = []
        with _explaining():
            if not settings.redis_url:
                services.append(private_valkey(settings, _progress))
                settings = replace(settings, redis_url=private_redis_url(settings))
            graders = _workers(settings, workers)
        web_settings = replace(settings, given_secret_key=settings.secret_key)
        fds = [listener.fileno(), sender.fileno()]
        web = _child("web", web_settings, "web", ",".join(map(str, fds)), fds)
        terminals = _terminals(web_settings, receiver)
        answered = threading.Event()

        def announce() -> None:
            url = _wait_for_answer(listener)
            answered.set()
            on_ready(url)

        def check_start() -> None:
            if web.deaths and not answered.is_set():
                raise SetupError("The web server could not start. The log above says why.")

        threading.Thread(target=announce, daemon=True).start()
        threading.Thread(target=keep_trying_to_install, args=[answered], daemon=True).start()
        supervise(services, [web, terminals, *graders], check_start)


def work(settings: Settings, workers: int | None = None) -> None:
    """Runs workers until Ctrl-C or SIGTERM."""
    if not (settings.database_url and settings.redis_url):
        raise SetupError(
            "A worker needs GRADELINE_DATABASE_URL and GRADELINE_REDIS_URL, the same as its "
            "server's. On a single host, `gradeline serve` runs the workers itself."
        )
    configure_logs(settings, "supervisor")
    Database(settings).close()
    with _explaining():
        graders = _workers(settings, workers)
    supervise([], graders)


def _workers(settings: Settings, count: int | None) -> list[Child]:
    count = cores() if count is None else count
    if count:
        with Sandbox(_progress):
            pass
    stem = f"{socket.gethostname()}-{secrets.token_hex(3)}"
    return [_child(f"worker-{n}", settings, "worker", f"{stem}-{n}") for n in range(1, count + 1)]


def _terminals(settings: Settings, channel: socket.socket) -> Child:
    """It starts at the first message, so a server whose editor nobody uses doesn't pay for it."""
    child = _child("terminals", settings, "terminals", str(channel.fileno()), [channel.fileno()])
    return replace(child, is_wanted=lambda: bool(polling.select([channel], [], [], 0)[0]))


def _child(
    name: str, settings: Settings, role: str, argument: str, pass_fds: Sequence[int] = ()
) -> Child:
    """Settings go through a pipe, as a command line or an environment would show its secrets."""
    argv = [sys.executable, "-P", "-m", str(__package__), role, argument]
    return Child(name, argv, TypeAdapter(Settings).dump_json(settings), pass_fds)


def _progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def _explaining() -> Iterator[None]:
    """The sandbox's and the installer's errors say what to do."""
    try:
        yield
    except GraderError as error:
        raise SetupError(str(error)) from error


def _listen(host: str, port: int) -> socket.socket:
    """The supervisor owns the port, so requests wait, and aren't refused, during a restart."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reasons = {
            errno.EADDRINUSE: f"Port {port} is in use. Stop what uses it, or choose another with "
            "--port.",
            errno.EACCES: f"Only root may use port {port}. Choose one above 1023 with --port.",
        }
        unknown = f"{host} is not an address of this machine. Try --host 127.0.0.1 or 0.0.0.0."
        raise SetupError(reasons.get(error.errno or 0, unknown)) from None
    # Connections inherit these, so a client that vanishes in mid-upload gives its thread back.
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENT_CLIENT_SECONDS, 0))
    return listener


def _wait_for_answer(listener: socket.socket) -> str:
    bound, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    while True:
        try:
            with closing(http.client.HTTPConnection(host, port)) as connection:
                connection.request("HEAD", "/")
                connection.getresponse()
            return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        except (OSError, http.client.HTTPException):
            time.sleep(0.1)
