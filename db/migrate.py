"""Brings a database to the current schema, after a backup."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from rung.app.common.errors import RungError
from rung.db.backups import back_up
from rung.db.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"


def migrate(database: Database) -> None:
    """All or nothing: the steps share one transaction."""
    config = _config()
    with database.writing(with_sqlalchemy=True):
        connection = database.connection
        # Read under the lock: another Rung may have migrated meanwhile.
        revision = database.revision()
        if revision == ScriptDirectory.from_config(config).get_current_head():
            return
        if revision is not None:
            require_readable(database.path)
            back_up(database.path, f"schema-{revision}")
        config.attributes["connection"] = connection
        # Inside a transaction that it did not begin, Alembic commits nothing.
        connection.begin()
        command.upgrade(config, "head")


def require_readable(path: Path) -> None:
    with closing(sqlite3.connect(path)) as sqlite:
        [(revision,)] = sqlite.execute("SELECT version_num FROM alembic_version")
    if all(s.revision != revision for s in ScriptDirectory.from_config(_config()).walk_revisions()):
        raise RungError(
            f"{path} was written by a newer Rung and has not been touched. Upgrade Rung to open it."
        )


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
