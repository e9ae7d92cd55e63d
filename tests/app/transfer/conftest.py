import pytest

from tests.support import write_files


@pytest.fixture
def imported(rung, tmp_path):
    """Write some files, import one of them or a folder, and give the result and the cards."""

    def run(name, files, *options):
        result = rung("import", write_files(tmp_path, files) / name, "--json", *options)
        assert result.status == 0, result.err
        return result.json, rung("cards", f"course:{result.json['course']}", "--json").json

    return run
