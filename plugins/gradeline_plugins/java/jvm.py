"""The three kinds of JVM: the compiler service, the style service and the test runner."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from gradeline_sdk import JARS, Command, Context, Files, Folder, Limits, SuiteOptions
from pydantic import JsonValue

from .libraries import libraries as libraries

HERE = Path(__file__).parent
HARNESS = "/mnt/harness"
LIBRARIES = "/mnt/lib"


def _jars(names: str) -> list[str]:
    return [f"{JARS}/{name}.jar" for name in names.split()]


TEST_API = [
    *_jars("junit-jupiter-api junit-jupiter-params junit-platform-commons junit hamcrest"),
    *_jars("junit-platform-suite-api opentest4j apiguardian-api jspecify"),
    f"{HARNESS}/api.jar",
]
"""What students' and instructors' code is compiled against."""
RUNNER_PATH = [
    f"{HARNESS}/runner.jar",
    *_jars("junit-jupiter-engine junit-platform-engine junit-platform-launcher"),
    *_jars("junit-vintage-engine gson"),
    *TEST_API,
]
JAVAC_OPTIONS = (
    *("-g", "-proc:none", "-implicit:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "2000"),
    # The default way of joining strings costs a fresh JVM milliseconds at each place.
    "-XDstringConcat=inline",
)
EVERY_JVM = (
    *("java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable"),
    *("-XX:ActiveProcessorCount=2", "-Djava.awt.headless=true", "-Duser.timezone=UTC"),
    *("-Duser.language=en", "-Duser.country=US", "-Dfile.encoding=UTF-8"),
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"),
)
TESTED_CODE = ("-ea", "-XX:-OmitStackTraceInFastThrow", "-Xss8m")
RUNNER = (
    *EVERY_JVM,
    *TESTED_CODE,
    "-XX:CompileThresholdScaling=10",
    # A method handle for each test would cost more to make than it ever saves.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    *("--sun-misc-unsafe-memory-access=deny", "-Xmx256m", "-cp", ":".join(RUNNER_PATH)),
)
SERVICE = (
    *EVERY_JVM,
    *("-Xmx768m", "-Xms96m", "-Xmn64m", "-Xss16m", "-XX:+ExitOnOutOfMemoryError"),
    f"@{HARNESS}/tools.args",
)
SERVICE_LIMITS = Limits(memory_mb=1536, disk_mb=256)
JVM_OVERHEAD_MB = 256
THREADS = 1280
"""Exercises in concurrency start a thousand."""
IDLE_REHEARSALS = 15


def service(context: Context, name: str) -> Command:
    """The long-lived JVM `compiler` or `review`. They differ only in what they have rehearsed."""
    main = ("gradeline.tools.Service", f"{HARNESS}/{name}.json")
    mounts = _mounts(context, SERVICE, (*main, "1"))
    argv = (*SERVICE, "-XX:AOTCache=/mnt/aot/cache", *main, str(IDLE_REHEARSALS))
    return Command(argv=argv, mounts=mounts, limits=SERVICE_LIMITS)


def runner(context: Context, options: SuiteOptions) -> Command:
    main = ("gradeline.runner.Runner", f"{HARNESS}/common.json")
    mounts = _mounts(context, RUNNER, (*main, f"{HARNESS}/rarer.json", f"{HARNESS}/trials.json"))
    if jars := libraries(context):
        mounts["lib"] = context.store(jars)
    return Command(
        argv=(*RUNNER, "-XX:AOTCache=/mnt/aot/cache", f"-Xmx{options.memory_mb}m", *main),
        mounts=mounts,
        limits=Limits(memory_mb=options.memory_mb + JVM_OVERHEAD_MB, processes=THREADS),
    )


def harness(context: Context) -> Folder:
    compiling = Command(argv=("bash", "build.sh"), limits=SERVICE_LIMITS)
    return context.build(compiling, _harness_files())


def unit(id: str, class_name: str, *, vintage: bool, shared: bool) -> JsonValue:
    """One test class, as the runner takes it."""
    group = id.rpartition(".")[2].replace("/", ".")
    planned: JsonValue = {"id": id, "name": group, "group": group, "hint": group, "expands": True}
    return {"planned": planned, "class": class_name, "vintage": vintage, "shared": shared}


def _mounts(context: Context, jvm: Iterable[str], training: Iterable[str]) -> dict[str, Folder]:
    """The harness, and an AOT cache. A build's key covers the JDK, the jars and these flags."""
    mounts = {"harness": harness(context)}
    argv = (*jvm, "-XX:AOTCacheOutput=out/cache", *training)
    limits = Limits(memory_mb=3072, disk_mb=512)
    return {**mounts, "aot": context.build(Command(argv=argv, mounts=mounts, limits=limits), {})}


@cache
def _harness_files() -> Files:
    folder = HERE / "harness"
    paths = (path for path in folder.rglob("*") if path.is_file())
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    files |= {name: (HERE / name).read_bytes() for name in ("checkstyle.xml", "pmd.xml")}
    return files | {
        f"{name}.json": "\n".join(map(json.dumps, requests)).encode()
        for name, requests in _rehearsals(files).items()
    }


def _rehearsals(files: Files) -> dict[str, list[object]]:
    """Requests like the real ones, which make the AOT caches and warm the JVMs up."""
    sources = {name: files[f"sample/{name}"].decode() for name in ("Jar.java", "JarTest.java")}
    javac = {"do": "compile", "classes": {}, "jars": TEST_API, "options": JAVAC_OPTIONS}
    jacoco = {"classes": {"Jar": "SAMPLE_CLASS"}, "probes": []}
    rules = {tool: f"{HARNESS}/{tool}.xml" for tool in ("checkstyle", "pmd")}

    def order(*classes: str, fresh: str) -> object:
        units = [unit(name, name, vintage="$" in name, shared=False) for name in classes]
        request = {"classes": {}, "libraries": [f"{HARNESS}/sample.jar"], "resources": []}
        return {"done": [], "request": {**request, "fresh": fresh, "units": units, "stay": False}}

    places = {name: ["JarTest", name, False] for name in ("counts", "fails")}
    trials = {
        "libraries": [f"{HARNESS}/sample.jar"],
        "resources": [],
        "suites": [{"classes": {}, "places": places, "stateful": True}],
        "subjects": [{"classes": {}, "suite": 0, "mutants": 1, "stateful": True}],
    }
    trial = {"subject": 0, "mutant": -1, "screened": False, "steps": 1}
    metered = {"metered": jacoco["classes"], "guarded": ["Jar"], "files": {"Jar": "Jar.java"}}
    return {
        "trials": [
            {"trials": trials},
            *({**trial, "tests": it} for it in (["counts"], ["fails"], list(places))),
        ],
        "compiler": [
            {**javac, "sources": sources},
            {**javac, **metered, "do": "meter", "sources": {"Jar.java": sources["Jar.java"]}},
            {**javac, "do": "inspect", "sources": sources, "names": []},
            {**jacoco, "do": "instrument"},
            {**jacoco, "do": "analyse"},
            {**javac, "do": "locate", "names": ["java.lang.Jar", "org.junit.Test"]},
        ],
        "review": [{"do": "review", "sources": sources, **rules}],
        "common": [order("JarTest", fresh="globals")],
        "rarer": [order("RarerTest", "RarerTest$Four", "RarerTest$Three", fresh="classes")],
    }
