"""Problem packages, as Kattis, DOMjudge and the ICPC use them: the legacy format, and that of 2025-09."""

from .package import is_package, read

__all__ = ["is_package", "read"]
