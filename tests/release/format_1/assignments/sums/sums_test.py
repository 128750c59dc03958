import solution


def test_positive():
    assert solution.add(2, 2) == 4


def test_negative():
    assert solution.add(-2, -2) == -4
