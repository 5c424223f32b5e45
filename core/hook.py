"""The hook: `python -I -m lessonloop.core.hook [--home FOLDER] [--client NAME]`.

It reads one payload on standard input, and always exits with 0: whatever breaks here, the agent carries on.
"""

import gc
import os
import sys

from lessonloop.core.base.home import REHEARSAL, Places, home_in, option_in


def main(arguments: list[str]) -> None:
    # Imported once the collector is off: its first run costs a twentieth of the whole time.
    from lessonloop.core.clients import home_folder

    places = Places(home_in(arguments) or home_folder(), os.environ.get(REHEARSAL, ""))
    # Read even when switched off, or a client with much to send would meet a closed pipe.
    payload = sys.stdin.buffer.read()
    if places.is_off():
        return
    try:
        from lessonloop.core.dispatch.dispatcher import dispatch

        sys.stdout.buffer.write(dispatch(places, payload, option_in(arguments, "--client")))
        sys.stdout.buffer.flush()
    except Exception as error:
        from lessonloop.core.base.faults import record

        record(places, "dispatcher", error)


if __name__ == "__main__":
    gc.disable()
    try:
        main(sys.argv[1:])
    finally:
        # Every file is closed by now, and tearing the interpreter down would add a tenth to the time.
        os._exit(0)
