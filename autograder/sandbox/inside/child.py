"""A test's process: call the functions of ours that the judge names, and send back what came of each.

Nothing here is trusted. Student code can rewrite all of it, and gains only the power to choose its own
answers, which it had anyway.
"""

import io
import os
import sys
from collections.abc import Callable

from ...values import codec
from ...values.base import BadValue
from ...values.text import text_of
from . import modules
from .channel import Channel, Recorder

if sys.platform != "win32":
    import resource

home = os.getcwd()
channel: Channel
recorder: Recorder


def start_up(call: list[str]) -> None:
    """Set a new interpreter up for a language, by the module, function and arguments of `Runtime.start_up`."""
    if call:
        __import__(call[0])
    sys.dont_write_bytecode = True
    modules.hide()
    if call:
        _call(*call)


def limit(caps: list[list[int]]) -> None:
    for kind, cap in caps:
        resource.setrlimit(kind, (cap, cap))


def enter(folder: str) -> None:
    """Start in a folder of the submission's. `home` is then that one."""
    global home
    os.chdir(folder)
    home = os.getcwd()


def take_printed() -> bytes:
    printed = bytes(recorder.kept)
    recorder.kept.clear()
    return printed


def install(compiled: list[tuple[str, bytes]]) -> None:
    modules.install(compiled, home)


def describe(error: BaseException) -> list[object]:
    """The exception's classes, its message, the missing name if any, and its frames in the working folder."""
    frames = []
    link = error.__traceback__
    while link:
        code = link.tb_frame.f_code
        frames.append((code.co_filename, link.tb_lineno or 0, code.co_name))
        link = link.tb_next
    message = text_of(error, str)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno or 0, "<module>"))
        message = text_of(error.msg, str)
    own = [
        [file[len(home) + 1 :].replace(os.sep, "/"), line, function]
        for file, line, function in frames
        if file.startswith(home)
    ]
    name = getattr(error, "name", None)
    classes = [kind.__name__ for kind in type(error).__mro__]
    return [classes, message.replace(home + os.sep, ""), name if type(name) is str else "", own[:4] + own[4:][-6:]]


def _call(module: str, function: str, *arguments: object) -> object:
    return getattr(modules.ours[module], function)(*arguments)


def answer(request: bytes) -> bytes:
    call = codec.loads(request, build=True)
    try:
        return codec.dumps(["value", _call(*call)], raw=True)
    except BadValue as error:
        return codec.dumps(["refused", str(error)])
    except BaseException as error:
        return codec.dumps(["raised", describe(error)])


def serve(own: Channel, hold: Callable[[Channel], None] | None = None) -> None:
    """Answer requests until the judge ends this process. An empty one asks it to `hold` still, and be forked."""
    global channel
    channel = own
    while True:
        if request := channel.receive():
            channel.send(answer(request))
        elif hold:
            hold(channel)


def main() -> None:
    """The unconfined way in: a new interpreter, whose standard input and output become the channel."""
    global recorder
    own = Channel(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    recorder = Recorder()
    stdout = io.TextIOWrapper(io.BufferedWriter(recorder), "utf-8", "surrogateescape", newline="")
    vars(sys).update(stdout=stdout, __stdout__=stdout)
    start_up(codec.loads(own.receive()))
    serve(own)
