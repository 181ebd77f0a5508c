"""A command on a pseudo-terminal, on every back end."""

import os
from contextlib import closing, suppress

from gradeline_sdk import Budget, Command

from tests.support.waiting import wait_for


def test_a_terminal_prompts_echoes_and_interrupts(sandbox):
    script = "read -p 'Name? ' name </dev/tty; echo $name $(stty size); read"
    output = bytearray()

    def shows(text):
        with suppress(OSError):
            output.extend(os.read(terminal.fd, 1000))
        return text in output

    command, budget = Command(argv=("bash", "-c", script)), Budget(wall_seconds=600)
    with closing(sandbox.open_terminal(command, {}, (), budget, (9, 33))) as terminal:
        wait_for(lambda: shows(b"Name? "))
        os.write(terminal.fd, b"Ann\r")
        wait_for(lambda: shows(b"Name? Ann\r\nAnn 9 33\r\n"))
        assert terminal.poll() is None
        os.write(terminal.fd, b"\x03")
        assert wait_for(terminal.poll).exit_code == 130
