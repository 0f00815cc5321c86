import pytest

from grader.worker import Workers


@pytest.fixture(scope="session")
def workers():
    with Workers() as warm:
        yield warm
