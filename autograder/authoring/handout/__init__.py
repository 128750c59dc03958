"""The zip for students: what they start from, and a self-check that holds no secret."""

from msgspec import Struct

FOLDER = "_selfcheck"
PUBLIC_SEED = int.from_bytes(b"practice", "big")  # no course picks this by chance, as it might 0 or 42


class Manifest(Struct):
    assignment: str
    tests: int  # how many run at home
    absent: list[str]  # a line for each test that does not
    data: list[str]  # the training files, which are not beside a submission when it is graded
    questions: list[str]  # the ids of those that have tests at home
