"""Find damaged array files, and have the next steps make them again."""

import logging

from fsrank.repository.store import arrays
from fsrank.repository.store.repository import Repository


def discard_damaged(repository: Repository) -> bool:
    """Return whether there were any. Only files touched since the last look are read."""
    looked = repository.private / "arrays.checked"
    since = looked.stat().st_mtime_ns if looked.exists() else 0

    def is_suspect(file: str) -> bool:
        path = repository.arrays / file
        return file.endswith(".model") or not path.exists() or path.stat().st_ctime_ns >= since

    with repository.explaining_faults(), repository.lock("commit"):
        suspects = [row for row in repository.read("arrays_needed") if is_suspect(row["file"])]
        damaged = [row for row in suspects if not arrays.is_whole(repository, row["file"])]
        for row in damaged:
            lost = row["path"] and not (repository.home / row["path"]).is_file()
            remedy = f"{row['path']} is gone, so add it again" if lost else "it is made again"
            logging.getLogger("fsrank").warning(
                f"{repository.arrays / row['file']} ({row['holds']}) is missing or damaged; "
                f"{remedy}."
            )
            with repository.transaction() as session:
                session.run("discard_file", file=row["file"])
            (repository.arrays / row["file"]).unlink(missing_ok=True)
        looked.touch()
    return bool(damaged)
