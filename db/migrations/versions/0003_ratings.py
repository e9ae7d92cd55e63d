"""Whether a pass was rated Hard or Easy."""

from alembic import op
from sqlalchemy import Column, Integer

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("events", Column("rating", Integer))
