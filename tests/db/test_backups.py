from rung.app.collection.collection import Collection
from rung.db import backups
from tests.support import rate


def test_daily_backups_rotate_and_keep_a_copy_from_each_month(home, clock):
    for _ in range(20):
        for _ in range(2):
            with Collection(home, clock) as collection:
                rate(collection)
        clock.advance(days=5)
    days = [path.name[4:8] for path in backups.backups_of(home / "rung.db")]
    assert len(days) == 10 and days[-3:] == ["0501", "0401", "0302"]
