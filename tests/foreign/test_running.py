"""Autograders in the real sandbox. They start with no packages, so that little is downloaded."""

import io
import json
import tarfile
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from uuid import uuid4

import pytest
import tomlkit
from gradeline_pipeline import Grader, PackageRule, Policy, read_assignment
from gradeline_sandbox.wheels import BUILD_TOOLS

from tests.sandbox.support import BACKENDS, backend_variables

SET_UP = """set -e
[ "$(id -u)" = 0 ]
sudo apt-get update && apt-get -o A=b install -y --no-install-recommends make
printf 'all:\\n\\t@echo 2\\n' > /opt/Makefile
printf '#!/bin/sh\\nmake -sC /opt' > /usr/local/bin/two
chmod +x /usr/local/bin/two; chown root:root /opt/Makefile
head -c 16 /dev/urandom | base64 > /data/token
sleep 1000 &
"""
RUN = """#!/usr/bin/env bash\r
sleep 1000 &\r
. submission/answer.sh\r
echo "{\\"tests\\": [{\\"score\\": $score, \\"max_score\\": 2}]}" > results/results.json\r
"""


def assignment(files, use="gradescope.autograder", **options):
    settings = {"title": "Sums", "steps": [{"use": use, "points": 2, "apt": [], **options}]}
    files = {"assignment.toml": tomlkit.dumps(settings), **files}
    return read_assignment({k: v.encode() if isinstance(v, str) else v for k, v in files.items()})


def gradescope(set_up=SET_UP, model="score=2", **options):
    files = {"reference/setup.sh": set_up, "reference/run_autograder": RUN}
    return assignment(files | {"solution/answer.sh": model}, folders=["/data"], **options)


def grade(grader, answer, chain=None):
    return grader.grade(chain or gradescope(), {"answer.sh": answer.encode()})


def printed(result):
    assert result.status == "graded", result.message
    return result.steps[0].printouts[0].text


@pytest.fixture(scope="module", params=BACKENDS)
def each_grader(request):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in backend_variables(request, request.param).items():
            patch.setenv(name, value)
        grader = Grader()
    with grader:
        yield grader


def test_set_up_runs_once_and_each_run_gets_a_fresh_copy(each_grader):
    first = grade(each_grader, "score=$(two); cat /data/token; rm -r /data/token /usr/local /opt/*")
    second = grade(each_grader, "score=$(( $(two) + 1 )); cat /data/token")
    assert printed(first) == printed(second)
    assert (first.score, second.score, second.max_score) == (2, 3, 2)


def test_root_is_only_apparent(each_grader):
    script = """score=0; whoami; grep -E '^(Uid|CapEff)' /proc/self/status; ls /mnt; echo
        for place in /system/bin /toolchain /mnt/image /lib64 /; do touch $place/x; done 2>/dev/null
        ls /system/bin/x /toolchain/x /mnt/image/x /lib64/x /x 2>/dev/null
        tail -n +3 /proc/net/dev | grep -Ev ' 0 +0 +0 +0 +0 +0 +0 +0$'
        cat submission_metadata.json"""
    facts, metadata = printed(grade(each_grader, script)).split("\n\n")
    name, ids, capabilities, *mounts = facts.split("\n")
    assert (name, mounts) == ("root", ["image", "kit"])
    assert "0" not in ids.split()
    assert int(capabilities.split()[1], 16) == 0
    about = json.loads(metadata)["assignment"]
    assert (about["title"], about["total_points"]) == ("Sums", "2.0")


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ("echo SECRET; exit", "gave no result"),
        ("while :; do :; done", "time limit"),
        ("for at in /usr /opt /etc; do head -c 9M /dev/zero > $at/x; done; sleep 9", "disk limit"),
    ],
)
def test_no_results_fail_the_step_if_the_model_has_some(grader, answer, told):
    result = grade(grader, answer, gradescope("", total_seconds=0.6, disk_mb=16))
    assert (result.status, result.score) == ("graded", 0), result.message
    assert told in result.steps[0].summary
    assert "SECRET" not in result.steps[0].summary


@pytest.mark.parametrize(
    ("set_up", "model", "told"),
    [
        ("", "exit", "model solution fails too"),
        ("echo broken; false", "score=2", "broken"),
        ("frobnicate; true", "score=2", "frobnicate: command not found"),
        ("useradd student; true", "score=2", "one_user"),
        ("", "su student -c true; score=0", "one_user"),
    ],
)
def test_the_autograder_s_fault_is_no_score(grader, set_up, model, told):
    result = grade(grader, model, gradescope(set_up, model))
    assert (result.status, result.score) == ("grader_error", None)
    assert told in result.message


def test_the_policy_decides_on_packages_and_the_network(tmp_path):
    (tmp_path / "file").write_text(f"\n{tmp_path}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        chain = gradescope(
            f"""# {uuid4()}
            (: </dev/tcp/127.0.0.1/{server.server_port}) && exit 1
            exec 3<>/dev/tcp/127.0.0.1/${{http_proxy##*:}}
            printf 'GET http://{host}/file HTTP/1.0\\r\\n\\r\\n' >&3
            tail -1 <&3 >/data/file; true"""
        )
        policy = Policy(conda=PackageRule(deny=("make",)))
        with Grader(policy=lambda: policy) as grader:
            assert "make is not allowed" in grade(grader, "score=2").message
            for hosts in ((), ("*", "*:*")):
                policy = Policy(network_hosts=hosts)
                assert f"tried to reach {host}" in grade(grader, "score=2", chain).message
            policy = Policy(network_hosts=(host,))
            assert printed(grade(grader, "score=2; cat /data/file", chain)) == str(tmp_path)
        server.shutdown()


def tar_of(files, mode="w"):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(text), 0o755, 1_700_000_000
            tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def wheel_of(name, needs=""):
    about = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: 2\n{needs and f'Requires-Dist: {needs}'}"
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        wheel.writestr(f"{name}.py", "print(2)")
        for file, text in {"METADATA": about, "WHEEL": "Wheel-Version: 1.0", "RECORD": ""}.items():
            wheel.writestr(f"{name}-2.dist-info/{file}", text)
    return packed.getvalue()


def test_pip_builds_a_source_archive_only_in_the_sandbox(grader, tmp_path, monkeypatch):
    backend = f"""import os
assert os.path.exists("/autograder")
def build_wheel(folder, *_, **__):
    with open(folder + "/inner-2-py3-none-any.whl", "wb") as file:
        file.write({wheel_of("inner")!r})
    return "inner-2-py3-none-any.whl"
"""
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    source = {"inner-2/backend.py": backend, "inner-2/pyproject.toml": project}
    (tmp_path / "inner-2.tar.gz").write_bytes(tar_of(source, "w:gz"))
    for name, needs in {"outer": "inner", **dict.fromkeys(BUILD_TOOLS, "")}.items():
        (tmp_path / f"{name}-2-py3-none-any.whl").write_bytes(wheel_of(name, needs))
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    set_up = "echo outer==2 > r.txt; python3 -m pip install -qU pip -r r.txt"
    result = grade(grader, "score=$(python3 -m inner)", gradescope(set_up, apt=["python3.13"]))
    assert result.score == 2, result.message
    broken = gradescope(f"{set_up}; pip install --target /system/x inner; true", apt=["python3.13"])
    assert grade(grader, "score=2", broken).status == "grader_error"


def test_an_autolab_lab(grader):
    driver = '#!/bin/bash\n. ./a.sh; echo "{\\"scores\\": {\\"A\\": $score, \\"B\\": 0.5}}"; echo'
    files = {
        "reference/autograde.tar": tar_of({"lab/driver.sh": driver}),
        "reference/autograde-Makefile": "all:\n\ttar xf autograde.tar\n\tlab/driver.sh\n",
        "solution/a.sh": "score=1",
    }
    options = {"handin": "a.sh", "problems": {"A": 1, "B": 1}, "apt": ["make"]}
    lab = assignment(files, "autolab.autograder", **options)
    right, crashing = (grade(grader, answer, lab) for answer in ("score=1; echo Hi", "exit 3"))
    assert (right.score, crashing.score) == (1.5, 0)
    assert "Hi" in printed(right)
    assert [test.status for test in right.steps[0].tests] == ["passed", "failed"]
    assert "Error 3" in crashing.steps[0].summary
