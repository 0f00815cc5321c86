import pytest


@pytest.fixture(autouse=True, scope="session")
def never_the_users_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    """No test finds the results that another stored."""
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path_factory.mktemp("cache")))
