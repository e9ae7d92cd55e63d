"""Bringing a database to the current schema, after a backup."""

from contextlib import closing
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from rung.app.common.errors import RungError
from rung.db.backups import back_up
from rung.db.connection import Connection
from rung.db.state import schema_revision

MIGRATIONS = Path(__file__).parent / "migrations"


def migrate(database: Connection, for_alembic: sqlalchemy.Connection) -> None:
    """Call it while writing, so that the steps share one transaction."""
    config = _config()
    # Read under the lock: another Rung may have migrated meanwhile.
    revision = schema_revision(database)
    if revision == ScriptDirectory.from_config(config).get_current_head():
        return
    if revision is not None:
        require_readable(database.path)
        back_up(database.path, f"schema-{revision}")
    # Inside a transaction that it did not begin, Alembic commits nothing.
    if not for_alembic.in_transaction():
        for_alembic.begin()
    config.attributes["connection"] = for_alembic
    command.upgrade(config, "head")


def require_readable(path: Path) -> None:
    with closing(Connection(path)) as database:
        revision = schema_revision(database)
    known = ScriptDirectory.from_config(_config()).walk_revisions()
    if all(script.revision != revision for script in known):
        raise RungError(
            f"{path} was written by a newer Rung and has not been touched. Upgrade Rung to open it."
        )


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
