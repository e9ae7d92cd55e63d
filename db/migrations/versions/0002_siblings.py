"""The card that each card names as its sibling."""

from alembic import op
from sqlalchemy import Column, Integer

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("cards", Column("sibling", Integer))
