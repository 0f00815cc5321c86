import os

import pytest

from sitegen.pages.package import wheel, wheel_name
from tests.environments.learner import COURSE


@pytest.fixture(autouse=True, scope="session")
def only_in_ci():
    if os.environ.get("CI") != "true":
        pytest.skip("these download packages: set CI=true to run them")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The learner's own, with the wheel that the site hosts."""
    folder = tmp_path_factory.mktemp("learner")
    (folder / wheel_name(COURSE)).write_bytes(wheel(COURSE))
    return folder
