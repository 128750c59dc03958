"""A transcript asks for what it shows: each step here passes right work, and fails work that comes near."""

import json
import textwrap
from collections import OrderedDict

PRELUDE = """\
from collections import Counter, OrderedDict
from dataclasses import dataclass
from decimal import Decimal
import pandas as pd
"""
CARD = "@dataclass\nclass Card:\n    rank: str\n"
POINT = "@dataclass\nclass Point:\n    x: float\ndef point(): return Point(%s)"
VECTOR = "class V:\n    def __init__(self, x): self.x = x\n    def __repr__(self): return f'({self.x},)'\n"
SAME = "    def __eq__(self, other): return isinstance(other, V)"
# The transcript, the reference, another right solution and a wrong one.
STEPS = [
    (">>> Card('A')\n<A>", *[CARD + "    def __repr__(self): return f'<{self.rank}>'"] * 2, CARD),
    (">>> point()\nPoint(x=0.3)", POINT % "0.3", POINT % "0.1 + 0.2", POINT % "0.31"),
    (">>> price\nDecimal('1.50')", *["price = Decimal('1.50')"] * 2, "price = Decimal('1.5')"),
    (">>> tally\nCounter({'a': 1, 'b': 1})", *(f"tally = Counter('{text}')" for text in ("ab", "ba", "aab"))),
    (
        f">>> used\n{OrderedDict(a=1, b=1)!r}",
        *["used = OrderedDict(a=1, b=1)"] * 2,
        "used = OrderedDict(b=1, a=1)",
    ),
    (">>> ages\n0    1\ndtype: int64", *(f"ages = pd.Series({made})" for made in ("[1]", "[1], name='n'", "[1.0]"))),
    (">>> box()\n# #", *["def box(): print('# #')"] * 2, "def box(): print('x')"),
    (">>> one()\n1\n# only a remark", *["def one(): return 1"] * 2, "def one(): return 2"),
    (">>> warn()\nValueError: no", *["def warn(): print('ValueError: no')"] * 2, "def warn(): raise ValueError('no')"),
    (">>> both()\nhi\n4", *["def both(): print('hi'); return 4"] * 2, "def both(): print('hi'); print(4)"),
    (
        ">>> V(1)\n(1,)\n>>> V(1) == V(1), V(1) == V(2)\n(True, False)",
        *[VECTOR + SAME + " and self.x == other.x"] * 2,
        VECTOR + SAME,
    ),
    (">>> twice(1) == V(2)\nTrue", *["def twice(x): return V(2 * x)"] * 2, "def twice(x): return V(0)"),
    (">>> class Dog:\n...     legs = LEGS\n>>> Dog.legs\n4", *["LEGS = 4"] * 2, "LEGS = 3"),
]


def test_each_step_tells_right_work_from_wrong(course):
    transcripts, *solutions = zip(*STEPS, strict=True)
    reference, right, wrong = (PRELUDE + "\n".join(parts) for parts in solutions)
    tests = "".join(f"- {json.dumps({'name': f't{at}', 'example': text})}\n" for at, text in enumerate(transcripts))
    course.assignment(tests, {"reference/solution.py": reference}, top="packages: [pandas]")
    assert list(course.grade(right).outcomes.values()) == ["passed"] * len(STEPS)
    graded = course.grade(wrong)
    assert set(graded.outcomes.values()) == {"wrong", "exception"}
    assert "V.__eq__ calls different objects equal" in graded.tests["t11"]["output"]


def test_dots_in_returned_text_are_no_abbreviation(course):
    course.assignment("- name: t\n  example: |\n" + textwrap.indent(">>> load()\nLoading ...\n", "    "))
    assert course.grade("def load(): return 'Loading ...'").outcomes == {"t": "wrong"}
    assert course.grade("def load(): print('Loading ...')").score == 1
