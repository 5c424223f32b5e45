"""Files that other processes use at the same moment. It is cheap enough for the hook to load."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

RETRY_SECONDS = 1.0 if sys.platform == "win32" else 0.0
_PAUSE_SECONDS = 0.01


def retry_while_locked(action: "Callable[[], Result]", refusal: type[OSError] = PermissionError) -> "Result":
    """Windows neither replaces nor removes a file that is open, as it is in a hook or a virus scanner."""
    give_up = time.monotonic() + RETRY_SECONDS
    while True:
        try:
            return action()
        except refusal:
            if time.monotonic() >= give_up:
                raise
        time.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":
    import _winapi
    import msvcrt

    _APPEND_DATA = 4
    _TURN_BYTE = 2**31 - 2
    """A lock keeps readers out too, so it lies far past any text."""

    def append(descriptor: int, data: bytes) -> None:
        """Append mode is a seek and then a write here, which overwrites what another has added between.

        Our own writers take turns. For an agent's `>>`, which takes none, the handle may only append:
        a local disk then finds the end as it writes.
        """
        us, rights = _winapi.GetCurrentProcess(), _APPEND_DATA | _winapi.SYNCHRONIZE
        handle = _winapi.DuplicateHandle(us, msvcrt.get_osfhandle(descriptor), us, rights, False)
        has_turn = _lock(descriptor, msvcrt.LK_NBLCK)
        try:
            while data:
                data = data[_winapi.WriteFile(handle, data)[0] :]
        finally:
            _winapi.CloseHandle(handle)
            if has_turn:
                _lock(descriptor, msvcrt.LK_UNLCK)

    def _lock(descriptor: int, mode: int) -> bool:
        """Where no lock can be had, the text is still written."""
        os.lseek(descriptor, _TURN_BYTE, os.SEEK_SET)
        try:
            retry_while_locked(lambda: msvcrt.locking(descriptor, mode, 1), OSError)
        except OSError:
            return False
        finally:
            os.lseek(descriptor, 0, os.SEEK_END)
        return True

else:

    def append(descriptor: int, data: bytes) -> None:
        """To a file that was opened for appending."""
        while data:
            data = data[os.write(descriptor, data) :]
