"""Archives, assignments and plugins for the pipeline's tests."""

import io
import tarfile
import textwrap
import zipfile

from gradeline_pipeline import read_assignment
from gradeline_pipeline.plugins.installed import InstalledPlugin
from gradeline_pipeline.plugins.manifest import read_manifest
from gradeline_sdk import Toolchain


def encoded(files):
    return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression="gz", extra=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in encoded(files).items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for info in extra:
            archive.addfile(info)
    return buffer.getvalue()


def manifest(name="demo", rest=""):
    return f'name = "{name}"\nversion = "1"\n{rest}'


def plugin_files(code, name="demo", rest=""):
    code = "from gradeline_sdk import *\n" + textwrap.dedent(code)
    return encoded({"plugin.toml": manifest(name, rest), "__init__.py": code})


class LocalPlugin(InstalledPlugin):
    """A trusted plugin whose steps are a test's own functions."""

    def __init__(self, *steps, digest="local", rest='[files]\nsources = ["*.code"]'):
        self.manifest = read_manifest(manifest(rest=rest).encode())
        self.toolchain, self.digest = Toolchain(), digest
        self._code = {step.name: step for step in steps}


def settings(*steps, top=""):
    """Each step is its `use`, and then lines of its other keys."""
    tables = [step.partition("\n") for step in steps]
    return f'title = "Test"\n{top}\n' + "".join(
        f'[[steps]]\nuse = "{use}"\n{keys}\n' for use, _, keys in tables
    )


def assignment(plugin, *steps, top="", files=None):
    folder = {"assignment.toml": settings(*steps, top=top), **(files or {})}
    return read_assignment(encoded(folder), [plugin])
