"""The forms of plugins and of the policy."""

import re
from typing import Any

from gradeline_pipeline import Policy
from wtforms import FileField, IntegerField, TextAreaField, ValidationError
from wtforms.validators import InputRequired, NumberRange

from ..web.forms import Form
from .policy import policy_of

MAX_LIMIT = 1_000_000
HOST = r"[\w.*?-]+(:\d{1,5})?"


class PluginForm(Form):
    files = FileField(
        "Zip of the plugin's folder",
        description="The folder holds plugin.toml and __init__.py.",
        render_kw={"required": True},
    )


class Patterns(TextAreaField):
    """Names of packages or hosts with wildcards, parted by lines, spaces or commas."""

    data: Any

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label, render_kw={"rows": 3, "spellcheck": "false"}, **options)

    def _value(self) -> str:
        return " ".join(self.data)

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = tuple(dict.fromkeys(re.findall(r"[^\s,;]+", "".join(valuelist))))

    def pre_validate(self, form: Any) -> None:
        for pattern in self.data:
            if self.name == "network_hosts" and not re.fullmatch(HOST, pattern, re.ASCII):
                raise ValidationError(
                    f"Write {pattern!r:.60} as only a host's name, such as git.example.edu, "
                    "*.example.edu or git.example.edu:8443."
                )
            if not re.fullmatch(r"[\w.+:*?-]{1,200}", pattern, re.ASCII):
                raise ValidationError(
                    f"{pattern!r:.60} can match no package. Write a name without a version, "
                    "such as numpy or sci*."
                )
            if self.name.startswith("maven") and not re.fullmatch(r"[^:]+:[^:]+|[^:]*\*", pattern):
                raise ValidationError(f"Write {pattern!r} as GROUP:ARTIFACT, such as junit:*.")


def _limit(label: str, least: int = 1) -> IntegerField:
    checks = [InputRequired(), NumberRange(least, MAX_LIMIT)]
    return IntegerField(label, checks)


class PolicyForm(Form):
    conda_allow = Patterns("Allowed from conda-forge")
    conda_deny = Patterns("Denied from conda-forge")
    pypi_allow = Patterns("Allowed from PyPI")
    pypi_deny = Patterns("Denied from PyPI")
    maven_allow = Patterns("Allowed from Maven")
    maven_deny = Patterns("Denied from Maven")
    network_hosts = Patterns("Hosts that they may reach")
    # Lower limits than these would make the built-in steps fail.
    limits_memory_mb = _limit("Memory, in MB", 3072)
    limits_processes = _limit("Processes and threads", 2048)
    limits_disk_mb = _limit("Disk, in MB", 1024)
    budget_cpu_seconds = _limit("CPU seconds of one command")
    budget_wall_seconds = _limit("Wall seconds of one command")
    budget_output_mb = _limit("Output of one command, in MB")
    plugin_seconds = _limit("CPU seconds of the plugin's own code, in one step")
    step_seconds = _limit("Wall seconds of one whole step")

    @property
    def policy(self) -> Policy:
        return policy_of(self.data)
