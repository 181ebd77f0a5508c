"""A sample course with one-click sign-in. Only `gradeline demo` loads this feature."""

from pathlib import Path

from platformdirs import user_data_path


def default_data_dir() -> Path:
    return user_data_path("gradeline") / "demo"
