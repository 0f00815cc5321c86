"""A service that does nothing, with which to try quickly whether confinement works here."""


def warm_up() -> None:
    pass
