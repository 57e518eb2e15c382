"""What a player does at a Windows console. Each is a process, since one can have just one console.

python windows_console.py show COMMAND...   runs it, and prints in UTF-8 what the screen then shows
python windows_console.py ctrl-c PID        presses Ctrl-C in that process's console
"""

import ctypes
import os
import subprocess
import sys

OLD_CODE_PAGE = 437
CTRL_C = 0
TOP_LEFT = 0
CELLS = 5000


def shown_by(*command):
    """What a command leaves on the screen of a new console."""
    return _in_a_new_console("show", *command).decode()


def press_ctrl_c(process):
    """The process must have been started with `OWN_CONSOLE`, or the tests would get it too."""
    _in_a_new_console("ctrl-c", str(process.pid))


OWN_CONSOLE = {"creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}


def _in_a_new_console(*arguments):
    return subprocess.check_output([sys.executable, __file__, *arguments], **OWN_CONSOLE)


def _check(succeeded):
    if not succeeded:
        raise ctypes.WinError()


def _show(*command):
    import msvcrt

    kernel = ctypes.windll.kernel32
    _check(kernel.SetConsoleOutputCP(OLD_CODE_PAGE))
    screen = os.open("CONOUT$", os.O_RDWR)
    subprocess.run(command, stdout=screen, stderr=screen, check=False)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen))
    text, read = ctypes.create_unicode_buffer(CELLS + 1), ctypes.c_ulong()
    _check(kernel.ReadConsoleOutputCharacterW(handle, text, CELLS, TOP_LEFT, ctypes.byref(read)))
    sys.stdout.buffer.write(text.value.encode())


def _ctrl_c(pid):
    kernel = ctypes.windll.kernel32
    _check(kernel.FreeConsole())
    _check(kernel.AttachConsole(int(pid)))
    _check(kernel.SetConsoleCtrlHandler(None, True))  # This process is not to stop.
    _check(kernel.GenerateConsoleCtrlEvent(CTRL_C, 0))


if __name__ == "__main__":
    {"show": _show, "ctrl-c": _ctrl_c}[sys.argv[1]](*sys.argv[2:])
