"""Found through PYTHONPATH. Measures this process with coverage.py; python.cpp reads the result.

It must stay silent, and leave the program the modules that it would have imported without it.
"""

import atexit
import importlib
import os
import signal
import sys
import time

HERE = os.path.dirname(__file__)
WARNINGS = ["already-imported", "no-ctracer", "no-data-collected", "no-sysmon", "trace-changed"]


def new_name() -> str:
    return os.path.join(HERE, "counts", "%d-%r" % (os.getpid(), time.time()))


def write(path: str, text: str) -> None:
    with open(path, "wb") as file:
        file.write(os.fsencode(text))


class Measurement:
    def __init__(self) -> None:
        self.coverage = importlib.import_module("coverage").Coverage(
            data_file=None, config_file=False, omit=["*/site-packages/*", "*/dist-packages/*"])
        self.coverage.set_option("run:disable_warnings", WARNINGS)
        self.pid = os.getpid()
        self.name = new_name()
        # The program's own tests may replace what `save` needs.
        self.open, self.write, self.close, self.rename = os.open, os.write, os.close, os.rename

    def start(self) -> None:
        write(self.name + ".started", sys.executable)
        atexit.register(self.save)
        for name in ["_exit", "execv", "execve"]:
            self.save_before(name)
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self.terminate)
        self.coverage.start()

    def save_before(self, name: str) -> None:
        original = getattr(os, name)

        def call(*arguments: object, **options: object) -> None:
            self.save()
            original(*arguments, **options)
        setattr(os, name, call)
        if original in os.supports_fd:
            os.supports_fd.add(call)

    def terminate(self, number: int, _frame: object) -> None:
        self.save()
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    def save(self) -> None:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        try:
            data = self.coverage.get_data()
            text = "".join(
                "SF:%s\n%s" % (path, "".join("DA:%d,1\n" % line for line in data.lines(path)))
                for path in data.measured_files())
            file = self.open(new_name() + ".lcov", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            self.write(file, os.fsencode(text))
            self.close(file)
            if os.getpid() == self.pid:
                self.rename(self.name + ".started", self.name + ".ended")
        except Exception:
            pass  # the file that says `started` tells of it
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def forget_shadowed_modules(names: "set[str]") -> None:
    """The script's folder joins sys.path only later, and may have its own `token` or `coverage`."""
    script = getattr(sys, "argv", [""])[0]
    folder = "." if script in ("", "-", "-c", "-m") else os.path.dirname(os.path.realpath(script))
    for name in names:
        top = os.path.join(folder, name.partition(".")[0])
        if os.path.exists(top + ".py") or os.path.exists(os.path.join(top, "__init__.py")):
            del sys.modules[name]


def main() -> None:
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    earlier = set(sys.modules) - {"signal"}
    try:
        Measurement().start()
    except Exception as error:
        write(new_name() + ".failed", "%s cannot load coverage.py (%s)" % (sys.executable, error))
    forget_shadowed_modules(set(sys.modules) - earlier)

    # Runs the module that this one hides.
    own = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", own)


main()
