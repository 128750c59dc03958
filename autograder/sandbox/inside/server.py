"""The warm server: confine this interpreter, then fork one child at a time for the judge.

Its standard input is a socket. The judge sends the settings once, and from then on single letters:

    f, with descriptors       fork a child with this channel, output and errors; the answer is its process id
    w, with a process id      wait for that child, or with -1 for all; the answer is an ENDING
"""

import _socket
import gc
import os
import resource
import signal
import struct
from typing import Any

from ...values import codec
from . import child, forking, kernel, landlock, modules, privileges, seccomp
from .channel import Channel

# Wait status, CPU seconds, peak KiB, whether processes are left, whether files are left in /dev/shm.
ENDING = struct.Struct("idq??")
WAIT = struct.Struct("=ci")


def confine(settings: dict[str, Any]) -> tuple[dict[str, Any], list[int]]:
    """Returns what was achieved, and descriptors for the judge."""
    abi, grants = min(landlock.version(), settings["landlock"]), settings["grants"]
    shm = settings["namespaces"] and privileges.own_shm([os.getcwd(), *settings["needed"]])
    if shm:
        grants.append((privileges.SHM, "write"))
    elif abi:
        from . import semaphores

        semaphores.install()
    child.start_up(settings["start_up"])
    user = privileges.own_user(settings["needed"])
    if not abi and user is None:
        raise OSError("the kernel has no Landlock, and there is no other user to run Python as")
    privileges.drop_capabilities()
    if abi:
        landlock.enter(abi, grants)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    adopts = settings["adoption"] and _adopt_orphans()
    listener = seccomp.install(abi, ask_about_signals=abi < landlock.SIGNALS and user is None)
    wall = {"landlock": abi, "user": user, "shm": shm, "adopts": adopts}
    wall |= {"can_hold": adopts and forking.POSSIBLE, "modules": list(modules.ours)}
    return wall, listener


def _adopt_orphans() -> bool:
    try:
        kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    except OSError:  # the judge then has to look for them
        return False
    return True


def _wait(pid: int, shm: bool) -> bytes:
    status, cpu, peak, others = 0, 0.0, 0, False
    try:
        while True:
            _, status, usage = os.wait4(pid, 0)
            cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
            if pid > 0:
                os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                others = True
                break
    except ChildProcessError:
        pass
    litter = shm and (space := os.statvfs(privileges.SHM)).f_files - space.f_ffree > 1
    return ENDING.pack(status, cpu, peak, others, litter)


def _serve(judge: _socket.socket, shm: bool) -> None:
    while True:
        message, attached, _, _ = judge.recvmsg(WAIT.size, forking.ROOM)
        if message == b"f":
            channel, output, errors = forking.DESCRIPTORS.unpack(attached[0][2])
            pid = kernel.fork()
            if not pid:
                try:
                    judge.close()
                    os.dup2(output, 1)
                    os.dup2(errors, 2)
                    os.close(output)
                    os.close(errors)
                    child.serve(Channel(channel, channel), forking.hold)
                finally:
                    os._exit(1)
            os.close(channel)
            os.close(output)
            os.close(errors)
            judge.send(max(pid, 0).to_bytes(4, "big"))
        elif message:
            judge.send(_wait(WAIT.unpack(message)[1], shm))
        else:
            return


def _leave() -> None:
    """The judge is gone, however it went: leave no files and no processes."""
    try:
        signal.signal(signal.SIGCONT, signal.SIG_DFL)
        import shutil

        shutil.rmtree(child.home, ignore_errors=True)
    finally:
        os.kill(0, signal.SIGKILL)


def _outlive_nobody() -> None:
    """Wake up and leave when the judge dies, even if it had stopped this process or left it waiting."""
    own, judge = os.getpid(), os.getppid()

    def woken(*_: object) -> None:
        if os.getpid() == own and os.getppid() != judge:
            _leave()

    signal.signal(signal.SIGCONT, woken)
    kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGCONT)


def main() -> None:
    judge = _socket.socket(fileno=os.dup(0))
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nothing)
    try:
        wall, listener = confine(codec.loads(judge.recv(1 << 20)))
    except OSError as error:
        judge.send(codec.dumps({"error": str(error)}))
        return
    attached = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", fd)) for fd in listener]
    judge.sendmsg([codec.dumps(wall)], attached)
    for descriptor in listener:
        os.close(descriptor)
    gc.freeze()  # or each child's first collection would copy every page
    try:
        _outlive_nobody()
        _serve(judge, wall["shm"])
    finally:
        _leave()
