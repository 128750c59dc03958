"""Running a competition entry: training and test files go in, and a prediction file comes out."""

from typing import Annotated

from msgspec import Meta

from ..checks.data import Rows
from ..languages.failure import Failure, StudentError
from ..languages.student import Student
from ..values.text import cut
from .inside import entry

FunctionName = Annotated[
    str, Meta(pattern=r"^[^\W\d]\w*$", description="The function to call", extra={"meaning": "a Python name"})
]
ARGUMENTS = "Xtrain_file, Ytrain_file, test_data_file, pred_file"
_NAMES = ("Xtrain.csv", "Ytrain.csv", "Xtest.csv", "predictions.csv")


def enter(student: Student, function: str, train: Rows, test: Rows) -> bytes:
    """The prediction file that the entry writes. Of the test rows it is given the features alone."""
    return enter_files(student, function, train.features_csv(), train.labels_csv(), test.features_csv())


def enter_files(student: Student, function: str, features: bytes, labels: bytes, queries: bytes) -> bytes:
    """As `enter`, for the contents of the three files."""
    student.start()
    if misfit := student.call(entry.misfit, function):  # it has seen no input yet, so its words are safe to show
        message = f"{student.code.names[0]} must define {function}({ARGUMENTS}), but {cut(str(misfit), 200)}."
        raise StudentError(Failure("wrong", message))
    prefix = "given_"  # entries often come with their own Xtrain.csv, and with old predictions
    while any(name.startswith(prefix) for name in student.code.files):
        prefix += "_"
    names = [prefix + name for name in _NAMES]
    for name, data in zip(names, (features, labels, queries), strict=False):
        student.write(name, data)
    student.call(entry.enter, function, names)
    room = (1 << 20) + 100 * queries.count(b"\n")
    return student.read(names[-1], "The prediction file (pred_file)", room)
