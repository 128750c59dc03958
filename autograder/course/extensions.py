"""Extensions that were granted in the marking app. They count as those of `course.yaml` do."""

from datetime import datetime

from msgspec.structs import replace

from .late import Extension
from .settings import Course, Policy
from .store import Store


def with_extensions(course: Course, store: Store) -> Course:
    policies = dict(course.settings.assignments)
    for name in store.recorded("assignment"):
        if granted := {student: mark.value for student, mark in store.standing(name, "extension")}:
            policies[name] = _extended(course.policy(name), granted)
    return course._replace(settings=replace(course.settings, assignments=policies))


def _extended(policy: Policy, granted: dict[str, str]) -> Policy:
    """Where a student has one in both places, the later counts."""
    extensions = dict(policy.extensions)
    for student, text in granted.items():
        extension = Extension.parse(text)
        if isinstance(extension.value, datetime) or policy.due:
            due = replace(policy, extensions={student: extension}).due_for([student])
            other = policy.due_for([student])
            if due and (not other or due > other):
                extensions[student] = extension
    return replace(policy, extensions=extensions)
