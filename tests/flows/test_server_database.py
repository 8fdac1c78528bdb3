import os
import subprocess
import sys

PROGRAM = """
import asyncio, sqlite3
from prefect.server.database import provide_database_interface
from sqlalchemy import text
from fsrank.flows.server_database import make_writers_wait

async def is_locked_by_a_read():
    async with provide_database_interface().session_context(begin_transaction=True) as session:
        await session.execute(text("SELECT 1"))
        try:
            sqlite3.connect("prefect.db", timeout=0).executescript("BEGIN IMMEDIATE; COMMIT")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorname

print(asyncio.run(is_locked_by_a_read()))
make_writers_wait()
print(asyncio.run(is_locked_by_a_read()))
"""


def test_a_transaction_of_prefects_takes_the_write_lock_as_it_begins(tmp_path):
    settings = {
        "DO_NOT_TRACK": "1",
        "PREFECT_HOME": str(tmp_path),
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{tmp_path / 'prefect.db'}",
    }
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], env=os.environ | settings, cwd=tmp_path, text=True
    )
    assert printed.split() == ["None", "SQLITE_BUSY"]
