"""Writing an import's files so that they stand or fall with its changes to the database."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex

from rung.app.collection.collection import Collection
from rung.content.files import write_whole

_LAST_IMPORT = "last import"


@contextmanager
def all_or_nothing(collection: Collection) -> Iterator[ExitStack]:
    """A transaction, and a stack of ways to take back changes to files if it does not commit."""
    token = token_hex(8)
    with ExitStack() as undo:
        try:
            with collection.database.writing():
                collection.remember({_LAST_IMPORT: token})
                yield undo
        except KeyboardInterrupt as interrupt:
            # Ctrl-C during the commit is noticed only after it, when the import is done.
            if collection.recall(_LAST_IMPORT) != token:
                interrupt.add_note("Stopped: nothing was imported.")
                raise
        undo.pop_all()


def write_files(
    root: Path,
    files: Iterable[tuple[str, bytes]],
    copy_media: Callable[[Path], None],
    undo: ExitStack,
) -> None:
    """Each change leaves on `undo` the way to take it back."""
    if new_folders := [folder for folder in (root, *root.parents) if not folder.exists()]:
        undo.callback(shutil.rmtree, new_folders[-1], ignore_errors=True)
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root, prefix=".importing-") as scratch:
        copy_media(Path(scratch))
        for media in Path(scratch).glob("data/*"):
            # One that is there already may have been touched up by the user.
            if not (target := root / "data" / media.name).exists():
                target.parent.mkdir(exist_ok=True)
                undo.callback(media.rename(target).unlink, missing_ok=True)
    for name, data in files:
        path = root / name
        restore = partial(write_whole, path, path.read_bytes()) if path.exists() else None
        undo.callback(restore or partial(path.unlink, missing_ok=True))
        write_whole(path, data)
