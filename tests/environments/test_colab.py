"""Colab's packages, without bubblewrap. Upgrading one of them there can break Colab itself."""

from tests.environments.environment import Environment
from tests.environments.learner import follow_the_path

# From googlecolab/backend-info: all that we require, and what its kernel runs on.
PINS = """
charset-normalizer==3.4.9 ipykernel==6.17.1 ipython==7.34.0 jinja2==3.1.6 jupyter-client==7.4.9
jupytext==1.19.6 matplotlib==3.10.0 matplotlib-inline==0.2.2 nbformat==5.11.1 numpy==2.1.3
packaging==26.3 pandas==2.2.3 pillow==11.3.0 platformdirs==4.13.6 psutil==5.9.5
pytest==8.4.2 pyyaml==6.0.3 pyzmq==27.0.2 rich==13.9.4 tornado==6.6 tqdm==4.67.3 traitlets==5.7.1
typer==0.27.3 watchfiles==1.3.0
"""


def test_the_learner_s_path(folder, tmp_path):
    follow_the_path(Environment.create(tmp_path / "venv", PINS.split()), folder, confined=False)
