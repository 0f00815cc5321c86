import shutil

import pytest

from tests.site.tiny import Tiny

SETTINGS = ("SITE_URL", "REPO_URL", "SOLUTIONS")


@pytest.fixture(scope="session", autouse=True)
def default_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in SETTINGS:
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The tiny course, built once. Only read it."""
    course = Tiny(tmp_path_factory.mktemp("tiny"))
    course.create()
    assert course.build() == ["01-first", "02-second"]
    return course


@pytest.fixture
def tiny(built, tmp_path):
    """A copy to edit, with its cache and its site."""
    return Tiny(shutil.copytree(built.root, tmp_path / "course"))
