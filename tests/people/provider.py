"""A real OpenID provider. It needs an older Authlib than the server's, so it is installed apart."""

import os
import socket
import subprocess
from contextlib import contextmanager

from gradeline_sandbox import install
from gradeline_sdk import Toolchain

from tests.support.waiting import free_port, wait_for

TOOLCHAIN = Toolchain(
    conda=("python=3.14.8",), pypi=("oidc-provider-mock==0.4.8", "authlib==1.7.2", "httpx==0.29.0")
)


@contextmanager
def running_provider():
    """Gives its issuer."""
    port = free_port()
    python = install(TOOLCHAIN) / "bin" / "python"
    command = [
        python,
        "-I",
        "-m",
        "oidc_provider_mock",
        "--port",
        str(port),
        "--require-nonce",
        "1",
    ]

    def listens():
        assert provider.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    environment = os.environ | {"AUTHLIB_INSECURE_TRANSPORT": "1"}
    with subprocess.Popen(command, env=environment) as provider:
        try:
            wait_for(listens)
            yield f"http://127.0.0.1:{port}"
        finally:
            provider.kill()
