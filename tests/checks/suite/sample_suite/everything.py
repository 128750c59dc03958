"""A suite in every style. Each test passes under plain pytest, and has to pass behind the wall."""

import asyncio
import collections
import contextlib
import copy
import dataclasses
import datetime
import enum
import inspect
import io
import itertools
import json
import logging
import pickle
import random
import re
import threading
import types
import unittest
from collections import abc
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy
import pytest
import solution
from shapes import Node
from solution import COLOURS, EAST, NORTH, Account, Card, Clock, Colour, Level, Point, add, same


@pytest.mark.parametrize(
    "value",
    [None, True, 2**80, 1.5, "é\ud800", b"\0", 1j, Decimal("1.10"), Fraction(1, 3), (1, [2]), {(1,): {2}}, range(3)],
    ids=ascii,
)
def test_plain_values(value):
    assert same(value) == value
    assert type(same(value)) is type(value)


@pytest.mark.parametrize("value", [NORTH, EAST, Clock(3), Colour.RED, add, int, len, ...])
def test_parameters_of_the_students(value):
    assert same(value) is value


def test_missing_names():
    assert not hasattr(solution, "absent")
    with pytest.raises(ImportError):
        from solution import absent  # noqa: F401


def test_constants_and_documentation():
    assert COLOURS == ["black", "brown"]
    assert (add.__name__, add.__doc__) == ("add", "Add two things.")
    assert callable(add) and not callable(Clock(1))
    assert inspect.isfunction(add) and inspect.isclass(Clock)
    assert list(inspect.signature(add).parameters) == ["a", "b"]
    assert "a + b" in inspect.getsource(add)
    assert "class Clock" in inspect.getsource(solution)
    assert inspect.isgeneratorfunction(solution.naturals)


class Exceptions(unittest.TestCase):
    @pytest.mark.task(taskno=1)
    def test_built_in(self):
        with self.assertRaises(ValueError) as caught:
            solution.fail(ValueError, "no", 2)
        self.assertEqual(type(caught.exception), ValueError)
        self.assertEqual(caught.exception.args, ("no", 2))

    def test_own_class(self):
        with self.assertRaisesRegex(solution.OverdrawnError, "too much") as caught:
            Account().withdraw(5)
        self.assertEqual(type(caught.exception), solution.OverdrawnError)
        self.assertIsInstance(caught.exception, ValueError)
        self.assertEqual((caught.exception.amount, caught.exception.args[0]), (5, "too much"))

    def test_raised_by_the_test(self):
        with pytest.raises(solution.OverdrawnError, match="too much"):
            raise solution.OverdrawnError(1)

    def test_of_the_library(self):
        with self.assertRaises(json.JSONDecodeError) as caught:
            solution.parse("[")
        self.assertEqual(caught.exception.pos, 1)
        with self.assertRaises(FileNotFoundError) as caught:
            solution.first_line("absent.txt")
        self.assertEqual(caught.exception.filename, "absent.txt")
        self.assertRaises(TypeError, add)

    def test_exit(self):
        with self.assertRaises(SystemExit) as caught:
            solution.leave()
        self.assertEqual(caught.exception.code, 3)

    def test_through_a_callback(self):
        class Mine(Exception):
            pass

        def refuse(item):
            raise error

        error = Mine("no")
        with self.assertRaises(Mine) as caught:
            solution.apply(refuse, [1])
        self.assertIs(caught.exception, error)
        self.assertRaises(Mine, solution.fail, Mine, "again")


class Objects(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shared = Account(7)

    def test_class_set_up(self):
        self.assertEqual(self.shared.balance, 7)

    def test_attributes(self):
        account = Account.empty()
        self.assertIs(account.deposit(3), account)
        account.owner = "Sam"
        self.assertEqual(vars(account)["owner"], "Sam")
        with self.assertRaises(AttributeError):
            account.balance = 1
        self.assertGreater(Account.opened, 0)
        self.assertNotEqual(Account(), Account())
        self.assertIsNotNone(account)
        self.assertIn("deposit", dir(account))

    def test_classes(self):
        self.assertIsInstance(solution.Savings(), Account)
        self.assertNotIsInstance(Account(), solution.Savings)
        self.assertTrue(issubclass(solution.Savings, Account))
        self.assertIs(type(Account()), Account)
        self.assertIs(Account().__class__, Account)
        self.assertIsInstance(Account.balance, property)

    def test_operators(self):
        for minutes in range(3):
            with self.subTest(minutes):
                self.assertEqual(Clock(1) + minutes, minutes + Clock(1441))
        self.assertEqual((str(Clock(61) - 1), repr(-Clock(1)), f"{Clock(1)}"), ("01:00", "Clock(1439)", "00:01"))
        self.assertEqual(sorted([Clock(2), Clock(1)]), [Clock(1), Clock(2)])
        self.assertCountEqual([Clock(2), Clock(1)], [Clock(1), Clock(2)])
        self.assertEqual(same({Clock(1), Clock(1441)}), {Clock(1)})
        self.assertEqual(same({Clock(1): [2]})[Clock(1)], [2])
        self.assertNotEqual(Clock(1), Clock(2))
        self.assertGreaterEqual(Clock(2), Clock(1))
        self.assertRaises(TypeError, lambda: Clock(1) * 2)

    def test_equal_to_a_plain_value(self):
        self.assertEqual(solution.Half(), 0.5)
        self.assertAlmostEqual(solution.Half(), 0.50000000001)
        self.assertEqual(solution.Table(a=1), {"a": 1})
        self.assertIsInstance(solution.Table(), abc.Mapping)
        self.assertEqual(solution.keys({1: 2}), {1})
        self.assertEqual({**solution.Table(a=1)}, {"a": 1})

    def test_sequences(self):
        chain = solution.Chain([1, 2, 3])
        self.assertEqual((len(chain), list(chain), list(reversed(chain))), (3, [1, 2, 3], [3, 2, 1]))
        self.assertEqual(chain[1:], [2, 3])
        self.assertIn(2, chain)
        self.assertFalse(solution.Chain())

    def test_subclasses_of_plain_types(self):
        self.assertDictEqual(solution.count_words("a b a"), {"a": 2, "b": 1})
        self.assertEqual(solution.count_words("a b a").most_common(1), [("a", 2)])
        self.assertEqual(solution.group(["ab"])["z"], [])
        stack = solution.Stack([1])
        stack.push(2)
        stack[0] = 0
        self.assertListEqual(stack, [0, 2])
        self.assertEqual(stack.pop(), 2)
        self.assertEqual(json.dumps(stack), "[0]")
        self.assertIsInstance(solution.Tally("aa"), collections.Counter)
        self.assertEqual(solution.Tally("aa"), {"a": 2})

    def test_named_tuples(self):
        x, y = point = Point(1, y=2)
        self.assertEqual((point, point.x, point._replace(x=y)), ((1, 2), x, Point(2, 2)))
        self.assertIn((1, 2), {point})

    def test_enums(self):
        self.assertIs(Colour(1), Colour["RED"])
        self.assertEqual([(colour.name, colour.value) for colour in Colour], [("RED", 1), ("GREEN", 2)])
        self.assertEqual((len(Colour), str(Colour.RED)), (2, "Colour.RED"))
        self.assertIsInstance(Colour.RED, enum.Enum)
        self.assertNotEqual(Colour.RED, 1)
        self.assertEqual({Colour.RED: 1}[Colour.RED], Level.LOW)
        self.assertLess(Level.LOW, Level.HIGH)
        self.assertIn(Colour.RED, Colour)

    def test_dataclasses(self):
        self.assertEqual(dataclasses.replace(Card(1), rank=2), Card(2))
        self.assertEqual(dataclasses.asdict(Card(1)), {"rank": 1, "suit": "hearts"})
        self.assertTrue(dataclasses.is_dataclass(Card(1)))
        with self.assertRaises(dataclasses.FrozenInstanceError):
            Card(1).rank = 2

    def test_copies(self):
        for twin in (copy.copy(Clock(1)), copy.deepcopy([Clock(1)])[0], pickle.loads(pickle.dumps(Clock(1)))):
            self.assertEqual(twin, Clock(1))

    def test_subclass_in_the_test(self):
        class Costly(Account):
            extra = 4

            def __init__(self):
                super().__init__(10)

            def fee(self):
                return super().fee() + self.extra

        account = Costly()
        account.withdraw(2)
        self.assertEqual(account.balance, 3)
        self.assertIsInstance(account, Account)

    def test_subclass_of_a_file(self):
        with solution.Metered() as file:
            self.assertEqual((file.read(4), list(file), file.reads), (b"one\n", [b"two\n"], 1))

    def test_threads(self):
        account = Account()
        threads = [threading.Thread(target=lambda: account.deposit(1)) for _ in range(200)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(account.balance, 200)

    @unittest.skip("not in the list")
    def test_skipped(self):
        self.fail()


def test_fixture_from_conftest(account):
    assert account.balance == 10


def test_generators():
    numbers = solution.naturals()
    assert isinstance(numbers, types.GeneratorType) and isinstance(numbers, abc.Iterator)
    assert list(itertools.islice(numbers, 3)) == [0, 1, 2]
    assert numbers.send(10) == 12
    assert list(solution.squares(20_000))[-1] == 19_999**2
    with pytest.raises(StopIteration):
        next(solution.squares(0))


def test_context_managers():
    log = []
    with solution.forgiving(log) as inner:
        assert inner is log
        raise KeyError("forgiven")
    assert log == ["in", "out"]
    with pytest.raises(ValueError), solution.forgiving(log):
        raise ValueError


def test_coroutines():
    assert asyncio.run(solution.later(2)) == 2


def test_changes_in_place():
    row = [2, 1]
    rows = [row, row]
    assert solution.sort_rows(rows) is rows
    assert rows == [[1, 2], [1, 2]] and rows[0] is row
    array = numpy.arange(3)
    solution.double(array)
    assert array.tolist() == [0, 2, 4]


def test_later_changes():
    items = [1]
    chain = solution.Chain(items)
    items.append(2)
    chain.items.append(3)
    assert len(chain) == 3 and items == [1, 2, 3]
    account = Account()
    history = account.history
    account.deposit(1)
    assert history == [1]


def test_changes_among_many_containers():
    rows = [[number, 0] for number in range(2000)]
    chain = solution.Chain(rows)
    rows[3].append(-1)
    assert [len(chain) for _ in range(200)] and solution.sort_rows(chain) is chain
    assert rows[3] == [-1, 0, 3] and rows[-1] == [0, 1999]


def test_handles_as_keys_of_a_new_container():
    assert solution.timetable(1, 5) == {Clock(1): [{Clock(2)}], Clock(5): [{Clock(6)}]}


def test_deep_and_circular_values():
    deep = circle = []
    for _ in range(500):
        deep = [deep]
    circle.append(deep)
    assert same(deep) is deep


def test_callbacks():
    assert solution.apply(lambda number: add(number, 1), [1, 2]) == [2, 3]
    assert solution.apply(str.upper, iter("ab")) == ["A", "B"]
    assert solution.apply_at_once(lambda number: -number, range(9)) == list(range(0, -9, -1))
    seen, cell = [], solution.Cell()
    cell.callbacks.append(seen.append)
    cell.set(1)
    assert seen == [1]


def test_decorators():
    @solution.twice
    def step(number):
        return number + 1

    assert (step(1), step.__name__) == (3, "step")

    class Thing:
        @solution.Doubled
        def size(self):
            return 2

    assert Thing().size == 4


def test_objects_of_the_tests():
    class Thing:
        closed = False

        def __enter__(self):
            return self

        def __exit__(self, *details):
            self.closed = True

        def work(self, amount):
            return amount * 2

    assert solution.use(thing := Thing()) == 4 and thing.closed
    assert solution.apply(copy.deepcopy, [thing])[0].closed
    fake = mock.MagicMock(size=3)
    solution.use(fake)
    fake.__enter__.return_value.work.assert_called_once_with(2)
    pair = collections.namedtuple("Pair", "size other")(3, 4)
    for record in (fake, pair, types.SimpleNamespace(size=3), dataclasses.make_dataclass("Box", ["size"])(3)):
        assert solution.field(record, "size") == 3


def test_provided_classes():
    node = Node(1)
    head = solution.prepend(0, node)
    assert type(head) is Node and head.following is node and node.seen


def test_printing(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Sam\n"))
    solution.greet()
    assert capsys.readouterr() == ("Name? Hello, Sam\n", "done\n")
    with mock.patch("builtins.input", return_value="Al"), contextlib.redirect_stdout(io.StringIO()) as output:
        solution.greet()
    assert output.getvalue() == "Hello, Al\n"


@mock.patch("builtins.input", side_effect=["Jo"])
@mock.patch("builtins.print")
def test_patched_print(printed, asked):
    solution.greet()
    printed.assert_any_call("Hello,", "Jo")
    asked.assert_called_once_with("Name? ")


def test_patched_globals(monkeypatch):
    with mock.patch("solution.RATE", 5):
        assert solution.scaled(1) == 5
    assert solution.scaled(1) == 2
    monkeypatch.setattr(solution, "RATE", 7)
    assert solution.scaled(1) == 7


def test_patched_methods():
    account = Account(9)
    with mock.patch.object(Account, "fee", return_value=3):
        account.withdraw(1)
    with mock.patch.object(Account, "fee", lambda self: 0):
        account.withdraw(1)
    account.withdraw(1)
    assert account.balance == 2


def test_patched_libraries(monkeypatch):
    with mock.patch("solution.open", create=True, side_effect=lambda name: io.StringIO(name)):
        assert solution.first_line("a\nb") == "a\n"
    with mock.patch("builtins.open", mock.mock_open(read_data="c\nd")):
        assert solution.first_line("any") == "c\n"
    for name in ("random.randint", "solution.random.randint"):
        with mock.patch(name, return_value=0):
            assert solution.roll() == 0
        assert solution.roll()
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    solution.nap()
    monkeypatch.setenv("SHOP", "open")
    assert solution.setting("SHOP") == "open"


def test_seeds():
    random.seed("again")
    first = solution.roll()
    random.seed("again")
    assert solution.roll() == first != solution.roll()


def test_files(tmp_path):
    (tmp_path / "in.txt").write_text("quiet")
    assert solution.shout(tmp_path / "in.txt", tmp_path / "out.txt") == tmp_path / "out.txt"
    assert (tmp_path / "out.txt").read_text() == "QUIET"
    assert solution.first_line(str(Path(__file__).with_name("words.txt"))) == "alpha\n"
    solution.copy_lines(io.StringIO(" a \n"), target := io.StringIO())
    assert target.getvalue() == "a\n"


def test_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("here.txt").write_text("here")
    solution.shout("here.txt", "there.txt")
    assert Path("there.txt").read_text() == "HERE"


def test_warnings_and_logs(caplog):
    with caplog.at_level(logging.INFO), pytest.warns(DeprecationWarning, match="old"):
        solution.complain()
    assert caplog.messages == ["sold 3"]


def test_library_values():
    moment = datetime.datetime(2020, 2, 28, tzinfo=datetime.timezone.utc)
    assert solution.tomorrow(moment).day == 29
    assert solution.eastern(moment) == moment
    assert solution.search(re.compile("b+"), "abb").span() == (1, 3)
    assert add(0.1, 0.2) == pytest.approx(0.3)


def test_views_of_a_dict():
    keys, items = solution.views({"a": [1]})
    assert keys == {"a"} and items == {"a": [1]}.items() and items != {"a": [2]}.items()
