"""A service that is still loading when the grader dies."""

import time


def warm_up():
    time.sleep(120)
