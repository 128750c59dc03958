"""Unpacking has one budget, however archives are nested, and a breach costs only that submission."""

import gzip
import io
import tarfile
import tracemalloc
import zipfile

import pytest
from classes import RIGHT, tarred, zipped

from autograder.submission.collect import Unreadable, collect


def opened(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    return collect(tmp_path / name)


def test_an_inner_archive_that_fails_gives_nothing_back(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("big", bytes(100 << 20))
        archive.writestr(zipfile.ZipInfo("last"), "spoilt")
    broken = packed.getvalue().replace(b"spoilt", b"spoils")
    files, skipped = opened(
        tmp_path, "sam.zip", zipped({f"{n}.zip": broken for n in range(20)} | {"solution.py": RIGHT})
    )
    assert files["solution.py"] == RIGHT.encode() and len(files) == 21
    assert ["damaged" in reason for reason in skipped] == [True] * 2 + [False] * 18 and "256 MiB" in skipped[-1]


def header(size, kind):
    entry = tarfile.TarInfo("big")
    entry.size, entry.type = size, kind
    return entry.tobuf(tarfile.GNU_FORMAT)


ZEROS = gzip.compress(bytes(1 << 20))


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("a.tgz", lambda: gzip.compress(header(300 << 20, tarfile.REGTYPE)) + ZEROS * 301, "larger than 256 MiB"),
        ("a.tgz", lambda: gzip.compress(header(300 << 20, tarfile.XHDTYPE)) + ZEROS * 301, "header is too long"),
        ("a.tar", lambda: header(1 << 40, tarfile.REGTYPE), "larger than 256 MiB"),
        ("a.tar", lambda: header(0, tarfile.GNUTYPE_LONGNAME) * 1000, "header is too long"),
        ("a.tar", lambda: header(0, tarfile.REGTYPE) * 5001, "more than 5,000 files"),
        ("a.tgz", lambda: tarred({"../escape.py": ""}), "leaves its folder"),
        ("a.tgz", lambda: tarred({"solution.py": RIGHT})[:-6], "damaged"),
        ("a.zip", lambda: zipped({f"{'x' * 60_000}{n}/": "" for n in range(300)}), "too many files"),
    ],
)
def test_a_breach_is_refused_in_little_memory(tmp_path, name, make, words):
    (tmp_path / name).write_bytes(make())
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match=words):
            collect(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_tar_is_tidied_as_a_zip_is(tmp_path):
    files = {"hw/env/lib/x.py": "", "hw/env/pyvenv.cfg": "", "hw/._a.py": "", "hw/in.tgz": tarred({"é.py": "1"})}
    assert set(opened(tmp_path, "sam.tar", tarred(files, "")).files) == {"hw/in.tgz", "hw/in.tgz/é.py"}
    assert "is a link" in opened(tmp_path, "link.tar", header(0, tarfile.SYMTYPE)).skipped[0]
