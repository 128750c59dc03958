"""Whatever students and their files are called, a download's names give each file to its owner."""

from classes import QUICK
from hypothesis import given
from hypothesis import strategies as st

from autograder.platforms import canvas
from autograder.platforms.moodle.download import ENTRY, read_moodle
from autograder.submission.tree import OnDisk

FILES = st.text("ab1_ .é(", min_size=1, max_size=12).map("{}.txt".format)
USERS = st.integers(1000, 99_999).map(str)


@QUICK
@given(st.dictionaries(USERS, st.tuples(st.text("abü李_7", max_size=8), st.booleans(), FILES), min_size=1, max_size=5))
def test_canvas(students):
    names = {user: f"{name}{'_LATE' * late}_{user}_{user}99_{file}" for user, (name, late, file) in students.items()}
    uploads = canvas.read_canvas([OnDisk(name, False) for name in names.values()], students.keys(), ())
    assert len(uploads) == len(students)
    for upload in uploads:
        user = upload.ids[0][1]
        assert (bool(upload.doubt), upload.parts[0][0]) == students[user][1:]
        assert [part for part in upload.reply_to.split("_") if part.isdigit()] == [user, f"{user}99"]


@QUICK
@given(st.text("abü_", min_size=1, max_size=8), USERS, FILES)
def test_a_canvas_quiz(name, user, file):
    (upload,) = canvas.read_canvas([OnDisk(f"{name}{user}_question_770_88341_{file}", False)], (), ())
    assert (upload.ids, upload.parts[0][0]) == ([("canvas", user)], file)


@QUICK
@given(st.text("Ab é7'-.", min_size=1, max_size=12), USERS, st.none() | FILES)
def test_moodle(name, user, file):
    node = OnDisk(f"{name}_{user}_assignsubmission_file{f'_{file}' if file else ''}", not file)
    (upload,) = read_moodle([node])
    assert (upload.ids, upload.name, upload.parts) == ([("moodle", user)], name, [(file or "", node)])


@QUICK
@given(st.lists(st.sampled_from(["_", "1", "²", "٣", "a", "LATE", "anon", "question", "text.html", "\n", "\udcff"])))
def test_any_name_is_read_or_passed_over(parts):
    node = OnDisk("".join(parts), False)
    if canvas.readings(node):
        (upload,) = canvas.read_canvas([node], (), ())
        assert upload.parts[0][1] is node
    assert not ENTRY.fullmatch(node.name)
