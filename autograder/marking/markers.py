"""Who may use the app. Each marker is known by the secret in their link, which outlasts the server."""

import hmac
import secrets

from msgspec import Struct
from msgspec.structs import replace

from ..course.store import Store
from ..errors import UsageError
from ..formats.text import printable


class Marker(Struct, frozen=True):
    name: str
    secret: str
    leads: bool = False  # whether they see and change the others' links
    hides_names: bool = False


def markers(store: Store) -> list[Marker]:
    return store.fact("markers", list[Marker], [])


def with_secret(store: Store, secret: str) -> Marker | None:
    given = secret.encode(errors="replace")
    return next((one for one in markers(store) if hmac.compare_digest(one.secret.encode(), given)), None)


def add(store: Store, name: str) -> None:
    """The first leads. A name that is there keeps its link."""
    name = " ".join(printable(name).split())
    if not 0 < len(name) <= 60:
        raise UsageError("A marker's name has 1 to 60 characters.")
    with store.transaction():
        known = markers(store)
        if name.casefold() not in (one.name.casefold() for one in known):
            store.set_fact("markers", [*known, Marker(name, _secret(), leads=not known)])


def remove(store: Store, name: str) -> None:
    """Their link stops working, and their marks stay."""
    with store.transaction():
        store.set_fact("markers", [one for one in markers(store) if one.name != name or one.leads])


def renew_links(store: Store) -> None:
    with store.transaction():
        store.set_fact("markers", [replace(one, secret=_secret()) for one in markers(store)])


def hide_names(store: Store, name: str, hides: bool) -> None:
    with store.transaction():
        changed = [replace(one, hides_names=hides) if one.name == name else one for one in markers(store)]
        store.set_fact("markers", changed)


def _secret() -> str:
    return secrets.token_hex(16)
