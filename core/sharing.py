"""Files that other processes use at the same moment. It is cheap enough for the hook to load."""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

PATIENCE_SECONDS = 1.0 if sys.platform == "win32" else 0.0
_PAUSE_SECONDS = 0.01


def patiently(action: "Callable[[], Result]") -> "Result":
    """Windows neither replaces nor removes a file that is open, as it is in a hook or a virus scanner."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= give_up:
                raise
        time.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":
    import _winapi
    import msvcrt

    _APPEND_DATA = 4

    def append(descriptor: int, data: bytes) -> None:
        """Append mode is a seek and then a write here, which overwrites what another has added between.

        With a handle that may only append, the system finds the end as it writes.
        """
        us, rights = _winapi.GetCurrentProcess(), _APPEND_DATA | _winapi.SYNCHRONIZE
        handle = _winapi.DuplicateHandle(us, msvcrt.get_osfhandle(descriptor), us, rights, False)
        try:
            while data:
                data = data[_winapi.WriteFile(handle, data)[0] :]
        finally:
            _winapi.CloseHandle(handle)

else:

    def append(descriptor: int, data: bytes) -> None:
        """To a file that was opened for appending."""
        while data:
            data = data[os.write(descriptor, data) :]
