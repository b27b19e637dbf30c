"""Locks that a forked child can take."""

import os
import threading
import weakref

_all: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_held: "list[threading.RLock]" = []
_listing = threading.RLock()


def new_lock() -> "threading.RLock":
    """A fork waits for its holder, so that the child never inherits work that is half done."""
    lock = threading.RLock()
    with _listing:
        _all.add(lock)
    return lock


def _take_all() -> None:
    _listing.acquire()
    _held.append(_listing)
    for lock in list(_all):
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
