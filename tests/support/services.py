"""Real PostgreSQL and Valkey servers, which belong to the test that starts them."""

import os
import secrets
import signal
import subprocess
from pathlib import Path

import psycopg
import redis
from gradeline_sandbox import install
from gradeline_sdk import Toolchain
from gradeline_server.supervisor.children import die_with
from gradeline_server.supervisor.valkey import valkey_program

from tests.support.waiting import free_port, wait_for

POSTGRESQL = Toolchain(conda=("postgresql=18.6",))


def spawn(argv, **options):
    """A process that ends with the test run, even if that is killed."""
    parent_pid = os.getpid()
    return subprocess.Popen(argv, preexec_fn=lambda: die_with(parent_pid), **options)


class Service:
    process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def _wait_until_it_answers(self, ask, errors):
        def answers():
            assert self.process.poll() is None, self.log.read_text()
            try:
                ask()
            except errors:
                return False
            return True

        wait_for(answers)


class Valkey(Service):
    def __init__(self, folder: Path, host="127.0.0.1"):
        self.host, self.port, self.password = host, free_port(), secrets.token_hex(8)
        self.url = f"redis://:{self.password}@{host}:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.log = folder / "valkey.log"

    def start(self):
        options = ["--bind", self.host, "--port", str(self.port), "--requirepass", self.password]
        self.process = spawn([valkey_program(), *options, "--save", "", "--logfile", self.log])
        self._wait_until_it_answers(self.client.ping, redis.ConnectionError)

    def stop(self):
        self.process.kill()
        self.process.wait()


class PostgreSQL(Service):
    """It refuses to run as root, so under root it gets a user namespace in which it is another."""

    def __init__(self, folder: Path, host="127.0.0.1"):
        self.host, self.port, self.password = host, free_port(), secrets.token_hex(8)
        self.data, self.log = folder / "postgresql", folder / "postgresql.log"
        password_file = folder / "postgresql-password"
        password_file.write_text(self.password)
        options = ["--no-sync", "--encoding=UTF8", "--no-locale", "--auth=password"]
        subprocess.run(
            self._command("initdb", *options, "--username=tester", f"--pwfile={password_file}"),
            check=True,
            stdout=subprocess.DEVNULL,
        )
        with (self.data / "pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet password\n")

    def url(self, name="postgres"):
        return f"postgresql://tester:{self.password}@{self.host}:{self.port}/{name}"

    def new_database(self):
        """Gives the URL of an empty one."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        # The zone is odd on purpose. Killing processes loses nothing that fsync would save.
        settings = ["timezone=Asia/Kathmandu", "fsync=off", "unix_socket_directories="]
        settings += ["shared_buffers=16MB", "dynamic_shared_memory_type=mmap"]
        options = ["-h", self.host, "-p", str(self.port), *(f"--{line}" for line in settings)]
        with self.log.open("a") as log:
            self.process = spawn(self._command("postgres", *options), stderr=log)
        self._wait_until_it_answers(
            lambda: psycopg.connect(self.url()).close(), psycopg.OperationalError
        )

    def stop(self):
        """As a crash does: with no checkpoint, so that the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def _command(self, program, *options):
        as_another = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        return [*as_another, install(POSTGRESQL) / "bin" / program, "-D", self.data, *options]
