import tomllib

from tests.support import TESTS


def test_every_package_is_in_the_wheel():
    root = TESTS.parent
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        p
        for top in ("app", "content", "db", "scheduler")
        for p in (root / top).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(
        ".".join(["rung", *p.parent.relative_to(root).parts]) for p in found
    )
