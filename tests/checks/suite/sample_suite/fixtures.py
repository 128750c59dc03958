import pytest


@pytest.fixture(scope="module")
def account(doctest_namespace):
    from solution import Account

    return Account(10)
