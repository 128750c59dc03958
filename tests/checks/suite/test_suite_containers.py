"""Containers stay the same on both sides of the wall, whatever either side does with them."""

MODULE = """
    import dataclasses, random
    @dataclasses.dataclass(frozen=True)
    class Key:
        number: int
    held = []
    def make(rng, old, depth=0):
        if old and rng.random() < 0.15:
            return rng.choice(old)
        if depth > 3 or rng.random() < 0.25:
            return rng.choice([1, "a", None, Key(2), (1, Key(3)), frozenset([Key(1)]), {Key(0)}])
        items = [make(rng, old, depth + 1) for _ in range(rng.randrange(4))]
        return rng.choice([items, tuple(items), {Key(rng.randrange(5)): item for item in items}])
    def act(seed, argument, callback):
        rng = random.Random(seed)
        if rng.random() < 0.4:
            held.append(argument)
        elif held and rng.random() < 0.4:
            held.pop(rng.randrange(len(held)))
        for target in [argument, *held[-1:]]:
            if type(target) is list:
                target[:2] = [make(rng, [])]
            if type(target) is dict:
                target[Key(rng.randrange(3))] = make(rng, [])
        if rng.random() < 0.3:
            callback(make(rng, held))
        return make(rng, held)
    def show():
        return repr(held)
"""
SUITE = """
    import random, solution, twin
    def play(module):
        rng, mine = random.Random(1), [[], [], []]
        for step in range(200):
            mine.append(module.act(step, rng.choice([*mine, {module.Key(2): [1]}]), mine.append))
            if type(target := rng.choice(mine)) is list:
                target[:1] = [[module.Key(step)]]
            if rng.random() < 0.8:
                mine.pop(rng.randrange(len(mine)))
        return repr(mine), module.show()
    def test():
        assert play(solution) == play(twin)
"""


def test_random_changes_give_what_they_do_in_one_process(course):
    files = {"suite.py": SUITE, "twin.py": MODULE, "reference/solution.py": MODULE}
    course.assignment("- {name: Suite, pytest: suite.py}", files)
    graded = course.grade(MODULE)
    assert graded.score == 1, graded.text
