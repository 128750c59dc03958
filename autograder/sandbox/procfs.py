"""What /proc says of a server's processes."""

import os
from collections.abc import Iterator
from typing import NamedTuple


class Member(NamedTuple):
    pid: int
    state: bytes
    cpu: float
    reaped: float  # the CPU time of the children that it has waited for
    threads: int
    memory: int

    @property
    def is_dead(self) -> bool:
        return self.state in b"ZX" and self.threads <= 1


def read(path: str, whole: bool = False) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            data = os.read(descriptor, 4096)
            while whole and (more := os.read(descriptor, 4096)):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError:  # it has just ended
        return b""


def _fields(path: str) -> list[bytes]:
    return read(path).rpartition(b")")[2].split()


def _kibibytes(path: str, label: bytes) -> int | None:
    words = read(path).partition(b"\n" + label)[2].split(maxsplit=1)
    return int(words[0]) if words else None


def listing(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []


def in_group(pid: int, leader: int) -> bool:
    try:
        return pid != leader and os.getpgid(pid) == leader
    except OSError:
        return False


def member(pid: int) -> Member | None:
    stat = _fields(f"/proc/{pid}/stat")
    if not stat:
        return None
    user, system, their_user, their_system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in stat[11:15])
    return Member(
        pid,
        stat[0],
        user + system,
        their_user + their_system,
        int(stat[17]),
        int(stat[21]) * os.sysconf("SC_PAGE_SIZE"),
    )


def members(leader: int) -> Iterator[Member]:
    """The processes of a group, without its leader."""
    for name in os.listdir("/proc"):
        if name.isdigit() and in_group(int(name), leader) and (found := member(int(name))):
            yield found


def children(pid: int) -> list[int]:
    """Of a process with one thread."""
    return list(map(int, read(f"/proc/{pid}/task/{pid}/children").split()))


def open_files(pid: int) -> int:
    return len(listing(f"/proc/{pid}/fd"))


def peak(pid: int) -> int:
    """KiB."""
    return _kibibytes(f"/proc/{pid}/status", b"VmHWM:") or 0


def shares_memory(pid: int) -> bool:
    """Whether it has memory that a fork would share, and not copy."""
    maps = read(f"/proc/{pid}/maps", whole=True)
    if maps:
        return b" rw-s " in maps
    return bool(_kibibytes(f"/proc/{pid}/status", b"RssShmem:"))  # in a container, even root may see no more


def unnamed_mappings(pid: int, folder: str) -> Iterator[tuple[bytes, int, bool]]:
    """Shared memory, and deleted files of a folder: the inode, how far it is mapped, and whether it is a file."""
    maps = read(f"/proc/{pid}/maps", whole=True)
    for line in maps.splitlines() if b"(deleted)" in maps else ():
        if line.endswith(b"(deleted)"):
            span, _, offset, _, inode, path = line.split(maxsplit=5)
            start, end = (int(address, 16) for address in span.split(b"-"))
            is_file = path.startswith(os.fsencode(folder))
            if is_file or path.startswith(b"/dev/zero"):
                yield inode, int(offset, 16) + end - start, is_file


def deleted_files(pid: int) -> Iterator[os.stat_result]:
    """Those that it has open."""
    for descriptor in listing(f"/proc/{pid}/fd"):
        try:
            facts = os.stat(f"/proc/{pid}/fd/{descriptor}")
        except OSError:
            continue
        if not facts.st_nlink:
            yield facts


def wants_cpu(process: Member) -> bool:
    if process.state in b"RD" or process.threads == 1:
        return process.state in b"RD"
    tasks = f"/proc/{process.pid}/task"
    return any(_fields(f"{tasks}/{thread}/stat")[:1] == [b"R"] for thread in listing(tasks))


def own_share(process: Member) -> int:
    """Memory, with the pages that forked processes share counted once among them."""
    share = _kibibytes(f"/proc/{process.pid}/smaps_rollup", b"Pss:")
    return process.memory if share is None else share << 10
