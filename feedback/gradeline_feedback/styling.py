"""The stylesheet of the report, on whose tokens the web app builds."""

from functools import cache
from pathlib import Path

STYLES = Path(__file__).parent / "styles"


@cache
def stylesheet() -> str:
    """Design tokens, base typography, the report and highlighting, in light and dark."""
    return "\n".join(path.read_text("utf-8") for path in sorted(STYLES.glob("*.css")))
