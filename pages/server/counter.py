"""Where a browser collects things over HTTP: frames, the files that its learner asked for, and the tables to keep."""

import secrets
import threading
from collections.abc import Callable
from weakref import WeakValueDictionary

from engine.data.table import Table
from engine.lesson.keeping import pack_table

from .feed import Feed

ORDERS_KEPT = 8
BY_TICKET: WeakValueDictionary[str, "Counter"] = WeakValueDictionary()


class Counter:
    """One tab's. Its ticket is a secret, and is good only while the tab stays connected."""

    def __init__(self) -> None:
        self.ticket = secrets.token_urlsafe(24)
        self.tables: dict[str, Table] = {}
        """By digest."""
        self.feed: Feed | None = None
        self._orders: dict[str, Callable[[], bytes]] = {}
        self._one_file_at_a_time = threading.Lock()
        BY_TICKET[self.ticket] = self

    def order(self, make: Callable[[], bytes]) -> str:
        """The name under which the file can be collected, once. It is made then."""
        name = secrets.token_hex(8)
        self._orders = dict([*self._orders.items(), (name, make)][-ORDERS_KEPT:])
        return name

    def collect(self, name: str) -> bytes | None:
        if table := self.tables.get(name):
            return pack_table(table)
        with self._one_file_at_a_time:
            make = self._orders.pop(name, None)
            return make() if make else None

    def close(self) -> None:
        self.tables, self._orders, self.feed = {}, {}, None
