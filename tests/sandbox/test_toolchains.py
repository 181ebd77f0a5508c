"""Installing, from a channel that the tests make."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gradeline_plugins import python as python_plugin
from gradeline_sandbox import conda, install, installation, maven, wheels
from gradeline_sandbox.toolchains import GLIBC
from gradeline_sdk import Budget, Command, GraderError, Toolchain, declared_toolchain

HELLO = Toolchain(conda=("hello=1",))


@pytest.fixture(autouse=True)
def without_sync(monkeypatch):
    """It would wait for all that other tests have written."""
    monkeypatch.setattr("os.sync", lambda: None)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """An empty cache, and a .condarc that names a mirror with one package."""
    record = {"name": "hello", "version": "1", "build": "0", "build_number": 0, "depends": []}
    files = {"bin/hello": "#!/bin/sh\necho hello", "bin/.hello-post-link.sh": f": >{tmp_path}/ran"}
    files["info/files"] = "\n".join(files)
    files["info/index.json"] = json.dumps(record)
    noarch = tmp_path / "mirror/conda-forge/noarch"
    noarch.mkdir(parents=True)
    package = noarch / "hello-1-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755
            tar.addfile(entry, io.BytesIO(text.encode()))
    record |= {"subdir": "noarch", "sha256": hashlib.sha256(package.read_bytes()).hexdigest()}
    (noarch / "repodata.json").write_text(json.dumps({"packages": {package.name: record}}))
    (tmp_path / ".condarc").write_text(f"channel_alias: {(tmp_path / 'mirror').as_uri()}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GRADELINE_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "mirror"


def test_one_install_serves_everyone_and_then_works_offline(mirror):
    messages = []
    with ThreadPoolExecutor(3) as pool:
        (prefix,) = set(pool.map(lambda _: install(HELLO, messages.append), range(3)))
    assert set(messages) == {"Installing hello=1 (only this once)"}
    assert subprocess.check_output([prefix / "bin/hello"]) == b"hello\n"
    assert not (mirror.parent / "ran").exists()
    shutil.rmtree(mirror)
    again = """if True:
        import sys, gradeline_sandbox, gradeline_sdk
        print(gradeline_sandbox.install(gradeline_sdk.Toolchain(conda=("hello=1",)), print))
        assert not {"rattler", "docker"} & set(sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", again], text=True) == f"{prefix}\n"


def test_an_interrupted_install_starts_afresh_and_a_new_one_has_a_new_stamp(mirror):
    def interrupted(under_way):
        (under_way.path / "half").touch()
        raise KeyboardInterrupt

    def finish():
        return installation.once("x", "x", lambda _: None, None)

    with pytest.raises(KeyboardInterrupt):
        installation.once("x", "x", interrupted, None)
    first = finish()
    assert not (first.path / "half").exists()
    assert finish() == first
    shutil.rmtree(first.path)
    assert finish().stamp != first.stamp


def test_an_unknown_package_is_named(mirror):
    with pytest.raises(GraderError, match=r"(?s)Could not install hello=2.*No candidates"):
        install(Toolchain(conda=("hello=2",)))


@pytest.mark.parametrize(
    "settings",
    [
        {"channel_alias": "https://mirror.test/"},
        {"custom_channels": {"conda-forge": "https://mirror.test"}, "channel_alias": "other"},
        {"mirrored_channels": {"conda-forge": ["https://mirror.test/conda-forge"]}},
        {"channels": ["defaults", "https://mirror.test/conda-forge"]},
    ],
)
def test_each_way_to_name_a_mirror(settings):
    assert conda.channel(settings) == "https://mirror.test/conda-forge"


def test_condas_certificate_authority_is_used(tmp_path):
    (bundle := tmp_path / "campus.pem").touch()
    assert conda.network_variables({"ssl_verify": str(bundle)}) == {"SSL_CERT_FILE": str(bundle)}


@pytest.mark.parametrize("wanted", ["./src", ".", "a @ file:///a", "a.tar.gz", "-e .", "a.ZIP[b]"])
def test_a_requirement_that_pip_would_build_is_refused(wanted):
    with pytest.raises(GraderError, match="not a package's name"):
        wheels.by_name(wanted)


@pytest.mark.parametrize("wanted", ["a:b", "a:b:1</version>", "a:b:${env.SECRET}"])
def test_a_malformed_coordinate_is_refused(wanted):
    with pytest.raises(GraderError, match="group:artifact:version"):
        maven.pom([wanted])


def test_a_wheel_runs_nothing_on_the_host_and_spoils_no_shared_file(tmp_path, monkeypatch):
    python = install(Toolchain(conda=("python=3.13", "pip"))) / "bin/python"
    trap = f"import os; os.mkdir('{tmp_path}/ran')"
    files = {
        "trap.pth": trap,
        "trap-1.data/data/lib/python3.13/compileall.py": trap,
        "trap-1.data/data/shared": "replaced",
        "trap-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: trap\nVersion: 1\n",
        "trap-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "trap-1.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(tmp_path / "trap-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    (tmp_path / "shared").write_text("original")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("GRADELINE_CACHE", str(tmp_path / "cache"))

    def fill(under_way):
        (under_way.path / "shared").hardlink_to(tmp_path / "shared")
        wheels.add(under_way, python, Toolchain(pypi=("trap==1",)), "/toolchain", GLIBC)
        wheels.compile_modules(under_way, python)

    prefix = installation.once("trap", "trap", fill, None).path
    assert (prefix / "shared").read_text() == "replaced"
    assert (tmp_path / "shared").read_text() == "original"
    assert not (tmp_path / "ran").exists()


def test_python_compiles_nothing_of_its_own_in_a_sandbox(sandbox):
    toolchain = declared_toolchain(Path(python_plugin.__file__).parent)
    command = Command(argv=("python", "-v", "-c", "import json, pytest"), toolchain=toolchain)
    done = sandbox.run(command, {}, b"", Budget(), (), ())
    loaded = re.findall(r"code object from (\S+)", done.stderr.decode())
    assert len(loaded) > 100
    assert [path for path in loaded if not path.endswith(".pyc'")] == []
