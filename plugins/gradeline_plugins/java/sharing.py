"""Tells whether a submission's own tests can leave their JVM as new, for the reference tests."""

import re
from base64 import b64decode

from gradeline_sdk import Context

from . import jvm
from .build import JavaBuild
from .compiler import ClassFile

MOST_METHODS = 120
"""With more, running the two suites side by side saves more time than one JVM does."""
JUPITER, PARAMS = "org.junit.jupiter.api", "org.junit.jupiter.params"
HARMLESS = {
    f"{package}.{name}"
    for package, names in {
        JUPITER: "Assertions Assumptions Test BeforeEach AfterEach BeforeAll AfterAll DisplayName "
        "Disabled Nested Tag RepeatedTest Order TestMethodOrder",
        f"{JUPITER}.function": "Executable ThrowingSupplier",
        PARAMS: "ParameterizedTest",
        f"{PARAMS}.provider": "ValueSource CsvSource EnumSource NullSource",
        "org.junit": "Assert Test Before After BeforeClass AfterClass Ignore",
        "org.junit.function": "ThrowingRunnable",
        "junit.framework": "Assert TestCase",
        "java.lang": "Deprecated FunctionalInterface SafeVarargs",
        "gradeline": "Chance Chance$Secure Unbuilt",
    }.items()
    for name in names.split()
}
"""The rest of JUnit can start threads, or call whatever it is given the name of."""
HASHING = re.compile(rb"java/util/(?:concurrent/)?(?:Concurrent|Weak)?Hash(?:Map|Set|table)")
KEY = re.compile(rb"Ljava/util/[\w/]*(?:Map|Set|Hashtable)<([^;<]*)")
HASHED_BY_VALUE = re.compile(rb"Ljava/lang/(?:String|Integer|Long|Character|Double|Boolean)")
UNDECLARED_KEYS = re.compile(rb"IdentityHashMap|\0\x05to(?:Set|Map)|\0\x0agroupingBy")
COPYING = b"(Ljava/util/Collection;)V"


def leaves_no_trace(context: Context, build: JavaBuild) -> bool:
    """The runner itself then resets the standard streams, and removes the files."""
    classes = build.classes
    return (
        sum(len(facts.methods) for facts in classes.values()) <= MOST_METHODS
        and not jvm.libraries(context)
        # The runner loads the framework's class in place of a student's of the same name.
        and not any(name.startswith(("org.", "junit.", "gradeline.")) for name in classes)
        and all(
            facts.confined
            and "finalize" not in facts.methods
            and HARMLESS.issuperset(facts.annotations)
            and HARMLESS.issuperset(set(facts.uses) - classes.keys())
            for facts in classes.values()
        )
    )


def may_order_by_identity(facts: ClassFile) -> bool:
    """Whether it may hash enums, or objects with no `hashCode`, into a set or a map.

    The JVM draws their hashes from one sequence, so their order depends on all that ran before.
    """
    code = b64decode(facts.code)
    if UNDECLARED_KEYS.search(code):
        return True
    if not HASHING.search(code):
        return False
    keys = KEY.findall(code)
    return COPYING in code or not keys or not all(map(HASHED_BY_VALUE.fullmatch, keys))
