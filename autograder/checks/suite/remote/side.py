"""One end of the conversation. The two ends take turns: a question gets an answer, or a question in return."""

import json
from _thread import RLock
from collections.abc import Iterable
from typing import Any, NoReturn

from ....values import codec
from ....values.base import require
from . import containers, handles
from .codec import Codec
from .folder import Content, Folder

PASS_ON = b">"  # starts a message that the worker passes to the other side unread
_HOME = b"\\u0000home\\u0000"  # stands for the working folder, whose path differs between the sides
_SHORT = 2000  # bytes
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


class Side(Codec):
    reads_ahead = False

    def __init__(self, first: int, common: Iterable[str], provided: Iterable[str], folder: Folder) -> None:
        super().__init__(first, common, provided)
        self.folder, self.lock = folder, RLock()
        self.effects: list[tuple[object, ...]] = []  # what has happened here that should happen there too
        self._home = json.dumps(folder.root)[1:-1].encode()
        self._busy = False  # hashing a handle asks a question while a message is half read
        self._dropped: set[int] = set()  # containers that the other side has let go of
        handles.side = self

    def exchange(self, data: bytes) -> bytes:
        """Send a message and wait for the next."""
        raise NotImplementedError

    def perform(self, action: str, *arguments: Any) -> object:
        """Answer one of the other side's questions."""
        raise NotImplementedError

    def gather(self) -> Iterable[tuple[str, Content]]:
        """Add to `effects`. Returns the files that have changed."""
        raise NotImplementedError

    def accept(self, name: str, content: Content) -> None:
        """Take on one of the other side's files."""
        raise NotImplementedError

    def affect(self, effect: str, *details: Any) -> None:
        """Take on one of the other side's effects."""

    def give_up(self, error: BaseException, sending: bool) -> NoReturn:
        """A message could not be written or read, so the two sides no longer agree."""
        raise NotImplementedError

    def account(self, error: BaseException) -> object:
        """What is sent along with an exception."""
        return None

    def raised(self, error: BaseException, account: object) -> BaseException:
        return error

    def module_name(self, name: str) -> str:
        return name

    def attribute(self, target: object, name: str) -> Any:
        if name != "__signature__" or not callable(target):
            return self.ask("getattr", target, name)
        import inspect

        return inspect.Signature([inspect.Parameter(*each[:2], **each[2]) for each in self.ask("signature", target)])

    def assign(self, target: object, name: str, value: object) -> None:
        self.ask("setattr", target, name, value)

    def special(self, owner: object, name: str, target: Any, arguments: Any, options: dict[str, object]) -> Any:
        """Call a special method as `owner` defines it, or with None as the target's class does."""
        return self.ask("special", owner, name, target, arguments, tuple(options.items()))

    def apply(self, module: str, function: str, /, *arguments: object, **options: object) -> Any:
        """Call a function of the standard library on the other side."""
        return self.ask("apply", module, function, arguments, tuple(options.items()))

    def ask(self, *question: object) -> Any:
        with self.lock:
            message = self.read(self.exchange(self.write(("ask", *question))))
            while message[0] == "ask":
                message = self.read(self.exchange(self.write(self.answer(message[1:]))))
        if message[0] == "value":
            return message[1]
        raise self.raised(message[1], message[2])

    def answer(self, question: tuple[Any, ...]) -> tuple[object, ...]:
        try:
            return "value", self.perform(*question)
        except BaseException as error:
            return "raised", error, self.account(error)

    def write(self, message: tuple[object, ...], last: bool = False) -> bytes:
        """`last` is for the answer that ends a call of the suite's."""
        nested, self._busy = self._busy, True
        outer, self.has_values = self.has_values, False
        try:
            return self._dumps(self._pack(message, nested, last)).replace(self._home, _HOME)
        except Exception as error:
            self.give_up(error, sending=True)
        finally:
            self._busy, self.has_values = nested, outer

    def _dumps(self, packet: list[object]) -> bytes:
        """Most messages are a few lists and scalars, which the codec would write as JSON does, only more slowly."""
        if not self.has_values and not packet[1] and not packet[3]:
            try:
                if len(text := _encode(packet)) < _SHORT:
                    return text.encode()
            except ValueError:  # an integer of too many digits
                pass
        return codec.dumps(packet)

    def _pack(self, message: tuple[object, ...], nested: bool, last: bool) -> list[object]:
        unused: list[int] = []
        changes, effects, files = [], [], []
        if not nested:
            files = list(self.gather())
            effects, self.effects = self.effects, []
            changes = self.shared.changes()
            self._drop()
            changes = [change for change in changes if change[0] in self.shared.containers]
            unused += self.shared.unused()
            while self.released:
                if (number := self.released.pop()) in self.handles and self.handles[number]() is None:
                    del self.handles[number]
                    unused.append(number)
        body = self.encode((message, tuple(effects)))
        fills = [[number, self.encode_all(items)] for number, items in changes]
        while self.unsent:
            number = self.unsent.popleft()
            fills.append([number, self.encode_all(self.shared.known[number])])
        if last:
            unused += self.shared.frames()
        return [body, fills, unused, files]

    def read(self, data: bytes) -> tuple[Any, ...]:
        nested, self._busy = self._busy, True
        try:
            body, fills, unused, files = _loads(data.replace(_HOME, self._home))
            message, effects = self.decode(body)
            decoded = [(number, self.decode_all(nodes)) for number, nodes in fills]
            for number, items in reversed(decoded):  # a key needs its own contents before it is hashed
                self.fill(number, items)
            for number in unused:
                self.forget(number)
            if not nested:
                self._drop()
            for name, content in files:
                require(str, name)
                require((bytes, bool), content)
                self.accept(name, content)
            match message:
                case ("ask", str(), *_) | ("value", _) | ("raised", BaseException(), _):
                    pass
                case _:
                    raise ValueError("not a message")
        except Exception as error:
            self.give_up(error, sending=False)
        finally:
            self._busy = nested
        for effect in effects:
            self.affect(*effect)
        return tuple(message)

    def fill(self, number: int, items: list[Any]) -> None:
        containers.fill(self.shared.containers[number], items)
        self.shared.note(number)

    def forget(self, number: int) -> None:
        """The other side no longer holds this."""
        if number % 2 == self.parity and number in self.objects:
            self.numbers.pop(id(self.objects.pop(number)), None)
        else:
            self._dropped.add(number)

    def _drop(self) -> None:
        """Not while a message is half read: it may have yet to bring or fill one of these."""
        while self._dropped:
            if (number := self._dropped.pop()) in self.shared.containers:
                self.shared.forget(number)


def _loads(data: bytes) -> Any:
    if len(data) < _SHORT and b"{" not in data:
        return _decode(data.decode())[0]
    return codec.loads(data, build=True)


def bound(kind: type, name: str, target: object, owner: object) -> Any:
    """A class's attribute as an instance, or a subclass, sees it. With neither, as it was written."""
    for base in kind.__mro__:
        if name in vars(base):
            found = vars(base)[name]
            binds = hasattr(type(found), "__get__") and (target is not None or owner is not None)
            return type(found).__get__(found, target, owner) if binds else found
    raise TypeError(f"{kind.__name__!r} object has no {name}")


def parameters(function: Any, whole: bool = True) -> tuple[object, ...]:
    """A signature's parts. Unless it is to be `whole`, every default is None and there are no annotations."""
    import inspect

    def extras(each: inspect.Parameter) -> dict[str, object]:
        given = [name for name in ("default", "annotation")[: 1 + whole] if getattr(each, name) is not each.empty]
        return {name: getattr(each, name) if whole else None for name in given}

    return tuple((each.name, int(each.kind), extras(each)) for each in inspect.signature(function).parameters.values())
