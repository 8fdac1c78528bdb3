from fsrank.cli.parameters import Home, Json
from fsrank.cli.printing import print_json
from fsrank.cli.running import print_status


def status(home: Home = None, json: Json = False) -> None:
    """What the repository holds, what is waiting, and what failed."""
    from fsrank.repository.jobs.status import repository_status
    from fsrank.repository.store.layout import Layout

    (print_json if json else print_status)(repository_status(Layout.at(home)))
