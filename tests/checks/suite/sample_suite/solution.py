"""A little of everything that learners write. `everything.py` tests it."""

import collections
import contextlib
import dataclasses
import datetime
import enum
import functools
import io
import json
import logging
import os
import random
import re
import sys
import threading
import time
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shapes import Node

NORTH, EAST = range(2)
COLOURS = ["black", "brown"]
RATE = 2
Point = collections.namedtuple("Point", "x y")


def add(a, b=0):
    """Add two things."""
    return a + b


def same(value):
    return value


def scaled(amount):
    return amount * RATE


def fail(kind, *arguments):
    raise kind(*arguments)


def parse(text):
    return json.loads(text)


class OverdrawnError(ValueError):
    def __init__(self, amount):
        super().__init__("too much", amount)
        self.amount = amount


class Account:
    opened = 0

    def __init__(self, balance=0):
        self._balance, self.history, self.lock = balance, [], threading.Lock()
        Account.opened += 1

    @property
    def balance(self):
        return self._balance

    @classmethod
    def empty(cls):
        return cls()

    def deposit(self, amount):
        with self.lock:
            self._balance += amount
        self.history.append(amount)
        return self

    def withdraw(self, amount):
        if amount > self._balance:
            raise OverdrawnError(amount)
        self._balance -= amount + self.fee()

    def fee(self):
        return 1


class Savings(Account):
    pass


@functools.total_ordering
class Clock:
    def __init__(self, minutes):
        self.minutes = minutes % 1440

    def __eq__(self, other):
        return self.minutes == other.minutes

    def __lt__(self, other):
        return self.minutes < other.minutes

    def __hash__(self):
        return self.minutes

    def __add__(self, minutes):
        return Clock(self.minutes + minutes)

    __radd__ = __add__

    def __sub__(self, minutes):
        return Clock(self.minutes - minutes)

    def __neg__(self):
        return Clock(-self.minutes)

    def __repr__(self):
        return f"Clock({self.minutes})"

    def __str__(self):
        return f"{self.minutes // 60:02}:{self.minutes % 60:02}"


class Half:
    def __float__(self):
        return 0.5

    def __eq__(self, other):
        return other == 0.5

    def __sub__(self, other):
        return 0.5 - other


class Colour(enum.Enum):
    RED = 1
    GREEN = 2


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


@dataclasses.dataclass(frozen=True)
class Card:
    rank: int
    suit: str = "hearts"


class Stack(list):
    def push(self, item):
        self.append(item)


class Tally(collections.Counter):
    pass


class Table(Mapping):
    def __init__(self, **cells):
        self.cells = cells

    def __getitem__(self, key):
        return self.cells[key]

    def __iter__(self):
        return iter(self.cells)

    def __len__(self):
        return len(self.cells)


class Chain:
    def __init__(self, items=()):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        yield from self.items

    def __reversed__(self):
        return reversed(self.items)

    def __getitem__(self, index):
        return self.items[index]


class Cell:
    def __init__(self):
        self.callbacks = []

    def set(self, value):
        for callback in self.callbacks:
            callback(value)


class Metered(io.BufferedRandom):
    def __init__(self, *arguments):
        super().__init__(io.BytesIO(b"one\ntwo\n"))
        self.reads = 0

    def read(self, size=-1):
        self.reads += 1
        return super().read(size)


def count_words(text):
    return collections.Counter(text.split())


def group(words):
    groups = collections.defaultdict(list)
    for word in words:
        groups[word[0]].append(word)
    return groups


def keys(mapping):
    return mapping.keys()


def naturals():
    number = 0
    while True:
        number += (yield number) or 1


def squares(count):
    return (number * number for number in range(count))


@contextlib.contextmanager
def forgiving(log):
    log.append("in")
    with contextlib.suppress(KeyError):
        yield log
    log.append("out")


def sort_rows(rows):
    for row in rows:
        row.sort()
    return rows


def double(array):
    array *= 2


def apply(function, items):
    return [function(item) for item in items]


def apply_at_once(function, items):
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(function, items))


def twice(function):
    @functools.wraps(function)
    def wrapper(value):
        return function(function(value))

    return wrapper


def use(thing):
    with thing as inner:
        return inner.work(2)


class Doubled:
    def __init__(self, method):
        self.method = method

    def __get__(self, target, owner):
        return 2 * self.method(target)


def field(record, name):
    return getattr(record, name)


def greet():
    name = input("Name? ")
    print("Hello,", name)
    print("done", file=sys.stderr)


def first_line(name):
    with open(name) as file:
        return file.readline()


def shout(source, target):
    Path(target).write_text(Path(source).read_text().upper())
    return target


def copy_lines(source, target):
    for line in source:
        print(line.strip(), file=target)


def roll():
    return random.randint(1, 10**9)


def nap():
    time.sleep(1000)


def setting(name):
    return os.environ.get(name)


def complain():
    warnings.warn("old", DeprecationWarning, stacklevel=1)
    logging.getLogger("shop").info("sold %d", 3)


def tomorrow(moment):
    return moment + datetime.timedelta(1)


class East(datetime.tzinfo):
    def utcoffset(self, moment):
        return datetime.timedelta(hours=1)


def eastern(moment):
    return moment.replace(hour=1, tzinfo=East())


def timetable(*minutes):
    return {Clock(each): [{Clock(each + 1)}] for each in minutes}


def search(pattern, text):
    return re.search(pattern, text)


def prepend(value, node):
    node.seen = True
    return Node(value, node)


def leave():
    sys.exit(3)


async def later(value):
    return value


def test_of_my_own():
    raise AssertionError


def views(mapping):
    return mapping.keys(), mapping.items()
