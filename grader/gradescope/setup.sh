#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022

source_folder="${AUTOGRADER:-/autograder}/source"
# Outside /root and /autograder, because learner code runs as a user who may enter neither.
prefix="${GRADER_PREFIX:-/opt/grader}"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends bubblewrap ca-certificates python3-venv

# The image's own Python may be too old, so uv brings the version that this zip was made with.
python3 -m venv "$prefix/uv"
"$prefix/uv/bin/pip" install --no-cache-dir uv
export PATH="$prefix/uv/bin:$PATH" UV_PYTHON_INSTALL_DIR="$prefix/python" UV_NO_CACHE=1
uv venv --python "$(cat "$source_folder/python-version")" "$prefix/venv"

install=(uv pip install --python "$prefix/venv/bin/python" --compile-bytecode)
# PyTorch comes first, from its CPU index: the default build adds several GB of CUDA.
"${install[@]}" --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" \
    "$(grep '^torch==' "$source_folder/requirements.txt")"
"${install[@]}" --requirement "$source_folder/requirements.txt"

# A broken image should fail now, not on the first submission.
PYTHONPATH="$source_folder/packages" "$prefix/venv/bin/python" -P \
    -c "import grader.gradescope.run, grader.runtime.serve"
