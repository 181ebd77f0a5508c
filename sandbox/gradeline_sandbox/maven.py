"""Fetches jars with Maven, which reads the user's own settings."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gradeline_sdk import GraderError

from .authorities import authorities
from .cache import FIXED_MTIME
from .installation import Installation

GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
FIELDS = ("groupId", "artifactId", "version", "classifier")


def fetch(installation: Installation, coordinates: Sequence[str], prefix: Path) -> None:
    """Fills the installation with jars, using the Maven and the JDK in `prefix`."""
    java_home = prefix / "lib/jvm"
    with tempfile.TemporaryDirectory(dir=installation.path) as scratch:
        # Relative paths, because Maven's launcher splits its options at spaces.
        folder = Path(scratch).name
        Path(scratch, "pom.xml").write_text(pom(coordinates))
        # A conda JDK has its own trust store, which lacks the machine's private authorities.
        source = Path(__file__).with_name("TrustStore.java")
        installation.run([java_home / "bin/java", source, f"{folder}/trust", *authorities(prefix)])
        options = f"-Djavax.net.ssl.trustStore={folder}/trust -XX:TieredStopAtLevel=1"
        maven: list[str | Path] = [prefix / "bin/mvn", "--batch-mode", "--quiet", "-U"]
        maven += ["--strict-checksums", "--file", f"{folder}/pom.xml", GOAL]
        # An artifact's own pom may name other servers, or files of this host in the system scope.
        maven += ["--ignore-transitive-repositories", "-DincludeScope=runtime"]
        # Java would look in the account's home folder, even if HOME names another.
        if (settings := Path.home() / ".m2/settings.xml").exists():
            maven += ["--settings", settings]
        installation.run(
            [*maven, "-Dmdep.stripVersion", f"-DoutputDirectory={installation.path}"],
            {
                "JAVA_HOME": str(java_home),
                "MAVEN_OPTS": f"{options} {os.environ.get('MAVEN_OPTS', '')}",
            },
        )
    for jar in installation.path.iterdir():
        jar.chmod(0o644)
        os.utime(jar, (FIXED_MTIME, FIXED_MTIME))


def pom(coordinates: Sequence[str]) -> str:
    dependencies = ""
    for coordinate in coordinates:
        if not re.fullmatch(r"[\w.+-]+(:[\w.+-]+){2,3}", coordinate):
            raise GraderError(f"{coordinate!r} is not group:artifact:version[:classifier].")
        values = zip(FIELDS, coordinate.split(":"), strict=False)
        fields = "".join(f"<{field}>{value}</{field}>" for field, value in values)
        dependencies += f"<dependency>{fields}</dependency>"
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>gradeline</groupId>"
        "<artifactId>toolchain</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
