import io
import json
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.worker import channel

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
types = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()
plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)


def nested(leaves, keys):
    def containers(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3)

    return st.dictionaries(keys, st.recursive(leaves, containers, max_leaves=8), max_size=3)


def comparable(value):
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(comparable, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    return repr(value)


def frame(text, data=b""):
    text = text if isinstance(text, bytes) else json.dumps(text).encode()
    return io.BytesIO(struct.pack("<II", len(text), len(data)) + text + data)


shapes = arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
some_arrays = arrays.arrays(types, shapes).map(np.transpose)


@quick
@given(nested(plain | st.binary(max_size=5) | some_arrays, st.text(max_size=3)))
def test_a_message_arrives_as_it_was_sent(message):
    assert comparable(channel.read(io.BytesIO(channel.encode(message)))) == comparable(message)


@quick
@given(
    nested(
        plain | st.sampled_from(["<f4", "|O8", "|b1"]), st.sampled_from(["a", "\0array", "\0bytes"])
    ),
    st.binary(max_size=8),
)
def test_a_forged_message_is_a_dictionary_or_garbled(message, data):
    with suppress(channel.Garbled):
        assert isinstance(channel.read(frame(message, data)), dict)


@pytest.mark.parametrize(
    "stream",
    [
        frame([1]),
        frame(b"\xff{"),
        frame(b"[" * 100_000),
        frame(b'{"a":' + b"[" * 100 + b"]" * 100 + b"}"),
        frame({}, b"left over"),
        frame({"a": {"\0array": ["|O8", [1]]}}, bytes(8)),
        frame({"a": {"\0array": ["<f8", [10**6, 10**6]]}}, bytes(8)),
        frame({"a": {"\0array": ["<f8", [-1]]}}, bytes(8)),
        frame({"a": {"\0array": ["<f8", ["x", 10**12]]}}),
        frame({"a": {"\0bytes": 8}, "b": {"\0bytes": 8}}, bytes(8)),
        io.BytesIO(struct.pack("<II", channel.MAX_TEXT + 1, 0)),
        io.BytesIO(struct.pack("<II", 2, channel.MAX_DATA + 1)),
    ],
)
def test_what_is_not_a_message_is_refused(stream):
    with pytest.raises(channel.Garbled):
        channel.read(stream)


def test_text_that_arrives_can_be_written_as_utf8():
    assert channel.read(frame({"a\ud800": ["ñ\udc00"]})) == {"a?": ["ñ?"]}


def test_objects_are_never_sent():
    with pytest.raises(TypeError):
        channel.encode({"a": np.array([print])})
