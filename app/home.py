"""Where a learner's data lives."""

import os
from pathlib import Path


def home_folder() -> Path:
    if chosen := os.environ.get("RUNG_HOME"):
        return Path(chosen).expanduser().absolute()
    # Keeps platformdirs out when RUNG_HOME is set.
    from platformdirs import user_data_path  # noqa: PLC0415

    return user_data_path("rung", appauthor=False)
