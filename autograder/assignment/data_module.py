"""The training data: each name is a list of (x, y) pairs."""

_ROWS: dict[str, str] = {}  # as JSON; each copy of this file that students are given ends by filling it


def __getattr__(name: str) -> object:
    import json

    if name == "__all__":
        return list(_ROWS)
    if name not in _ROWS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    rows = globals()[name] = [(tuple(x) if isinstance(x, list) else x, y) for x, y in json.loads(_ROWS[name])]
    return rows


def __dir__() -> list[str]:
    return list(_ROWS)
