import pickle

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import Column, Integer, MetaData, Table, select
from sqlalchemy.schema import CreateTable

from rung.db.connection import Connection
from rung.db.rows import Rows

TABLE = Table("numbers", MetaData(), *(Column(name, Integer) for name in "abcd"))
# A column is packed by what it holds throughout, so each draws from its own few values.
columns = st.lists(st.sampled_from([None, 0, 7]), min_size=1, max_size=3)


@given(st.tuples(columns, columns, columns), st.sampled_from([0, 1, 5, 100, 203]))
def test_packed_rows_are_stored_as_they_were_given(tmp_path_factory, cycles, count):
    rows = [(n, *(cells[n % len(cells)] for cells in cycles)) for n in range(count)]
    database = Connection(tmp_path_factory.getbasetemp() / "unused", "mode=memory")
    try:
        database.execute(CreateTable(TABLE))
        packed = pickle.loads(pickle.dumps(Rows.of("abcd", rows)))
        assert packed.insert(database, TABLE.insert()) == count
        assert list(map(tuple, database.rows(select(TABLE).order_by("a")))) == rows
    finally:
        database.close()
