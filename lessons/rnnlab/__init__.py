"""The code that the lessons write once and import afterwards.

Import from the modules (`from rnnlab.series import demand`): `series`, `metrics` and `baselines`
need NumPy only, so they load in an instant.
"""
