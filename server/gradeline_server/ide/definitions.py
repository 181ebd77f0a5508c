"""Writes the list of targets in each plugin's format."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from .targets import Target

Targets = Mapping[str, Sequence[Target]]
NAMESPACE = "http://web-cat.cs.vt.edu/submissionTargets"
LEFT_OUT = ("*.class", "*.jar", "*.ctxt", "*.o", "*.exe")


def for_eclipse(courses: Targets, address: str) -> bytes:
    root = Element("submission-targets", xmlns=NAMESPACE)
    for pattern in (*LEFT_OUT, ".git/**"):
        SubElement(root, "exclude", pattern=pattern)
    for name, targets in courses.items():
        group = SubElement(root, "assignment-group", name=name)
        for target in targets:
            entry = SubElement(group, "assignment", name=target.name)
            transport = SubElement(entry, "transport", uri=address)
            fields = {"u": "${user}", "p": "${pw}", **_place(target)}
            if target.takes_partners:
                fields["partners"] = "${partners}"
            for field, value in fields.items():
                SubElement(transport, "param", name=field, value=value)
            SubElement(transport, "file-param", name="file1", value="project.zip")
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


def for_bluej(courses: Targets, address: str) -> bytes:
    """BlueJ asks for each `<…>`, and sends the query as the form's fields too."""
    lines = []
    for name, targets in courses.items():
        lines += [f'"{name}" {{', "  .file.jar = project.zip;"]
        lines += [f"  .file.exclude = {pattern};" for pattern in (*LEFT_OUT, "__SHELL*.java")]
        for target in targets:
            fields = {"u": "<field:Username>", "p": "<password:Password or API token>"}
            if target.takes_partners:
                fields["partners"] = "<field:Partners>"
            query = "&".join(map("=".join, (fields | _place(target)).items()))
            lines += [f'  "{target.name}" {{', f"    .transport = {address}?{query};", "  }"]
        lines.append("}")
    return "".join(f"{line}\n" for line in lines).encode()


def _place(target: Target) -> dict[str, str]:
    return {"a": str(target.assignment.id), "course": str(target.assignment.course_id)}
