"""Reads SARIF 2.1."""

import json
from collections.abc import Iterator
from typing import Any

from ..results import Finding
from .report import ToolReport, UnreadableReport

SEVERITIES = {"error": "error", "warning": "warning", "note": "note", "none": "note"}


def read_sarif(text: str) -> ToolReport:
    try:
        runs = json.loads(text)["runs"]
        return ToolReport(findings=tuple(finding for run in runs for finding in _findings(run)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableReport(f"It is not SARIF: {error!r:.300}") from None


def _findings(run: Any) -> Iterator[Finding]:
    listed = run.get("tool", {}).get("driver", {}).get("rules", [])
    rules = {rule["id"]: rule for rule in listed}
    for result in run["results"]:
        if result.get("kind", "fail") != "fail":
            continue
        index = result.get("ruleIndex", -1)
        id = result.get("ruleId") or result.get("rule", {}).get("id", "")
        rule = rules.get(id) or (listed[index] if 0 <= index < len(listed) else {})
        place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
        artifact = place.get("artifactLocation", {})
        if "uri" not in artifact and "index" in artifact:
            artifact = run["artifacts"][artifact["index"]]["location"]
        level = result.get("level") or rule.get("defaultConfiguration", {}).get("level", "warning")
        yield Finding.model_validate(
            {
                "file": artifact.get("uri", ""),
                "line": place.get("region", {}).get("startLine"),
                "column": place.get("region", {}).get("startColumn"),
                "severity": SEVERITIES[level],
                "rule": id or rule.get("id", ""),
                "message": _message(result["message"], rule),
            }
        )


def _message(message: Any, rule: Any) -> str:
    text: str = message.get("text") or rule["messageStrings"][message["id"]]["text"]
    for number, argument in enumerate(message.get("arguments", [])[:10]):
        text = text.replace(f"{{{number}}}", argument[:200], 3)
    return text
