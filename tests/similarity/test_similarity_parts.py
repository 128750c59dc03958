import numpy as np
import pytest
from classes import QUICK
from hypothesis import given
from hypothesis import strategies as st
from programs import program

from autograder.similarity.code import long_grams, read_code
from autograder.similarity.given import Given
from autograder.similarity.listing import Listing
from autograder.similarity.passages import passages
from autograder.similarity.scores import Index

PIECES = [*"\"'`\\(){}[];:,.=#\n x0\0é²", '"""', "/*", "*/", "//", "if ", "else ", "def ", "x = 1\n", "f(a, b) + " * 4]


def spelling(name, text):
    tokens = read_code({name: text.encode()}).tokens
    return tokens.unnamed.tolist(), np.unique(tokens.statement, return_counts=True)[1].tolist()


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("a.py", "if a: return b, 'c'", 'if (x):\n\n  # why\n  return (\n y,\n "c",\n)'),
        ("a.py", "f(a); g(a + b)", "'''Doc.'''\nh(x)\nk(x \\\n + y)"),
        ("a.py", "def go(self): self.n.append(a.go())", "def run(self): self.m.append(b.run())"),
        ("a.py", "def f(a):\n  g(a)", "def f(a):\n  n = len(a)\n  n += 1\n  a = a\n  while False:\n    h()\n  g(a)"),
        ("a.c", "#include <a.h>\nif (a) f(); else g();", "#include <a.h>\nif (b)\n{\n f(); /* } */\n}\nelse { g(); }"),
        ("a.js", "let a = f(1); a++; g(a, 'x');", "let b = f(1)\nb++\ng(b,\n `x`)"),
    ],
)
def test_what_a_disguise_changes_is_not_seen(name, one, other):
    assert spelling(name, one) == spelling(name, other)


@pytest.mark.parametrize("text", ["answer = f(x)", "n = 1\nprint(n)", "if 2 > 1:\n  f()", "a.b = 1", "a[0] = 1"])
def test_code_that_does_something_is_kept(text):
    assert len(spelling("a.py", text)[1]) == text.count("\n") + 1


def test_a_bracket_that_is_never_closed_spoils_only_its_line():
    assert spelling("a.py", "f(a, [b\ng(a,\nb)\nh(a)")[1] == [6, 6, 4]


def test_a_starters_variables_do_not_count_once_the_student_reads_them():
    starter = b"def f(a):\n    rows = a.shape[0] + 1\n    table = zeros(rows, 7) * 2\n"
    code = Given(read_code({"a.py": starter}).texts).take_from(read_code({"a.py": starter + b"    return table\n"}))
    assert len(code.tokens.shape) == 2


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([".py", ".c", ".java", ".js"]))
def test_any_text_is_read_and_shown_as_it_is(pieces, ending):
    text = "".join(pieces)
    code = read_code({f"a{ending}": text.encode()})
    code = Given(read_code({f"a{ending}": text[: len(text) // 3].encode()}).texts).take_from(code)
    index = Index([long_grams(code.tokens)] * 2, np.ones(2, np.float32))
    lines = Listing(code, (passage.a for passage in passages(code.tokens, code.tokens, index))).whole()
    assert "\n".join("".join(part for part, _ in line.parts) for line in lines) == text.removesuffix("\n")


def test_the_scores_are_those_of_the_plain_sum():
    rng = np.random.default_rng(1)
    sets = [set(rng.zipf(1.2, 300).tolist()) for _ in range(70)]
    index = Index([np.array(list(one), np.uint64) for one in sets], np.ones(70, np.float32))
    weight = {gram: np.log(71 / max(sum(gram in one for one in sets), 2)) for gram in set().union(*sets)}
    shared = np.array([[sum(weight[gram] for gram in a & b) for b in sets] for a in sets])
    expected, others = shared / np.minimum.outer(shared.diagonal(), shared.diagonal()), ~np.eye(70, dtype=bool)
    assert np.allclose(np.array(list(index.scores()))[others], expected[others], atol=1e-5)


def test_the_rarest_passage_is_first_and_what_most_have_is_left_out():
    everyones, some, theirs = (program(seed, functions=size) for seed, size in ((1, 2), (2, 2), (3, 1)))
    texts = [everyones + some + theirs, theirs + some + everyones, *[everyones + some] * 2, *[everyones] * 8]
    tokens = [read_code({"a.py": text.encode()}).tokens for text in texts]
    found = passages(tokens[0], tokens[1], Index(list(map(long_grams, tokens)), np.ones(12, np.float32)))
    assert [passage.others for passage in found] == [0, 2]
    assert found[0].a[-1][1] == len(texts[0]) - 1
