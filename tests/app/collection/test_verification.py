from rung.app.collection.verification import lesson_digest, shared_digest
from tests.support import write_files


def test_a_stamp_is_the_same_as_each_system_checks_a_course_out(tmp_path):
    files = {"a.md": "x\ny\n", "lib/B.py": "b\n", "lib/a.py": "a\n", "data/é.csv": "1\n"}
    on_windows = {name: text.replace("\n", "\r\n") for name, text in files.items()}
    on_windows["data/Thumbs.db"] = "litter"
    on_a_mac = {name.replace("é", "e\u0301"): text for name, text in files.items()}
    on_a_mac["lib/.ipynb_checkpoints/a.py"] = "litter"
    edited = files | {"lib/a.py": "b\n"}
    stamps = []
    for number, version in enumerate((files, on_windows, on_a_mac, edited)):
        root = write_files(tmp_path / str(number), version)
        stamps.append(lesson_digest(root, "a.md", shared_digest(root)))
    assert stamps[0] == stamps[1] == stamps[2] != stamps[3]
