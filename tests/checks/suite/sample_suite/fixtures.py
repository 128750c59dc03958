import pytest


@pytest.fixture(scope="module")
def account():
    from solution import Account

    return Account(10)
