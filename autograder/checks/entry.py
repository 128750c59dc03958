"""Running a competition entry: training and test files go in, and a prediction file comes out."""

from typing import Annotated

from msgspec import Meta

from ..sandbox.failure import Failure, StudentError
from ..sandbox.inside.values import cut
from ..sandbox.student import Student
from .data import Rows

FunctionName = Annotated[
    str, Meta(pattern=r"^[^\W\d]\w*$", description="The function to call", extra={"meaning": "a Python name"})
]
ARGUMENTS = "Xtrain_file, Ytrain_file, test_data_file, pred_file"
_NAMES = ("Xtrain.csv", "Ytrain.csv", "Xtest.csv", "predictions.csv")

_HELPER = """
import gc, inspect, io, os

def find(name):
    return getattr(child.load(child.scope.files[0]), name, None)

def misfit(name):
    if not callable(find(name)):
        return "there is no such function"
    try:
        inspect.signature(find(name), follow_wrapped=False).bind(*"four")
    except TypeError as error:
        return f"calling yours with those four fails: {error}"
    except ValueError:
        pass

def enter(name, files):
    paths = [os.path.join(child.home, file) for file in files]
    try:
        find(name)(*paths)
    except SystemExit as error:
        if error.code or not os.path.exists(paths[-1]):
            raise
    for thing in gc.get_objects():  # a file that was left open would be flushed when Python exits
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            try:
                thing.flush()
            except (OSError, ValueError):
                pass

child.ACTIONS.update(misfit=misfit, enter=enter)
"""


def enter(student: Student, function: str, train: Rows, test: Rows) -> bytes:
    """The prediction file that the entry writes. Of the test rows it is given the features alone."""
    return enter_files(student, function, train.features_csv(), train.labels_csv(), test.features_csv())


def enter_files(student: Student, function: str, features: bytes, labels: bytes, queries: bytes) -> bytes:
    """As `enter`, for the contents of the three files."""
    student.install(_HELPER)
    if misfit := student.request("misfit", function):  # it has seen no input yet, so its words are safe to show
        message = f"{student.modules[0]} must define {function}({ARGUMENTS}), but {cut(str(misfit), 200)}."
        raise StudentError(Failure("wrong", message))
    prefix = "given_"  # entries often come with their own Xtrain.csv, and with old predictions
    while any(name.startswith(prefix) for name in student.files):
        prefix += "_"
    names = [prefix + name for name in _NAMES]
    for name, data in zip(names, (features, labels, queries), strict=False):
        student.write(name, data)
    student.request("enter", function, names)
    room = (1 << 20) + 100 * queries.count(b"\n")
    return student.read(names[-1], "The prediction file (pred_file)", room)
