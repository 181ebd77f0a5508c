"""One line on standard error for each event: JSON for machines, or text on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any

from .settings import Settings

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class Lines(logging.Formatter):
    """What a call gives as `extra` becomes fields."""

    def __init__(self, process_name: str, as_json: bool) -> None:
        super().__init__()
        self._process_name = process_name
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        facts: dict[str, Any] = {
            name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS
        }
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            entry: dict[str, Any] = {"time": time, "level": level, "process": self._process_name}
            entry |= {"pid": record.process, "logger": record.name, "message": message} | facts
            return json.dumps(entry | ({"exception": trace} if trace else {}), default=str)
        pairs = [f"{name}={value}" for name, value in facts.items()]
        line = " ".join([time, level, f"{self._process_name}:", message, *pairs])
        return "\n  ".join(map(_printable, [line, *trace.splitlines()]))


def configure_logs(settings: Settings, process_name: str) -> None:
    log_format = settings.log_format or ("text" if settings.demo or sys.stderr.isatty() else "json")
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(process_name, as_json=log_format == "json"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    if not settings.demo:
        logging.getLogger(__package__).setLevel(logging.INFO)


def _printable(text: str) -> str:
    """Users' text can't forge a line or steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
