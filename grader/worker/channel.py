"""Messages as bytes: two lengths, a JSON text, then the contents of its arrays and `bytes`.

Replies come from learner code, so reading one runs nothing and costs a bounded amount of memory.
NumPy is imported late, so that it does not delay the launch of the warm process.
"""

import io
import json
import math
import struct
from typing import IO, Any

from grader.worker.limits import MB

MAX_TEXT = 4 * MB
MAX_DATA = 64 * MB
MAX_DEPTH = 64

_LENGTHS = struct.Struct("<II")
_ARRAY, _BYTES = "\0array", "\0bytes"
_NUMERIC_KINDS = "biufc"


class Garbled(Exception):
    """The bytes are not a message, or are too many."""


def encode(message: dict[str, Any]) -> bytes:
    data: list[bytes] = []

    def set_aside(value: Any) -> Any:
        import numpy as np

        if isinstance(value, bytes):
            data.append(value)
            return {_BYTES: len(value)}
        if isinstance(value, np.ndarray) and value.dtype.kind in _NUMERIC_KINDS:
            data.append(value.tobytes())
            return {_ARRAY: [value.dtype.str, value.shape]}
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"a message cannot carry a {type(value).__name__}")

    text = json.dumps(message, default=set_aside).encode("ascii")
    return b"".join([_LENGTHS.pack(len(text), sum(map(len, data))), text, *data])


def read(stream: IO[bytes], *, trusted: bool = False) -> dict[str, Any]:
    """The next message. Raises `EOFError` if the stream ends first."""
    text_size, data_size = _LENGTHS.unpack(_take(stream, _LENGTHS.size))
    if not trusted and (text_size > MAX_TEXT or data_size > MAX_DATA):
        raise Garbled
    text, data = _take(stream, text_size), io.BytesIO(_take(stream, data_size))
    try:
        message = _restore(json.loads(text), data, MAX_DEPTH)
    except (ValueError, TypeError, SyntaxError, OverflowError, RecursionError, EOFError) as error:
        raise Garbled from error
    if not isinstance(message, dict) or data.read(1):
        raise Garbled
    return message


def _take(stream: IO[bytes], size: int) -> bytes:
    content = stream.read(size)
    if len(content) != size:
        raise EOFError
    return content


def _restore(value: Any, data: IO[bytes], depth: int) -> Any:
    if depth < 0:
        raise Garbled
    if isinstance(value, str):
        # JSON can spell half a surrogate pair, which no report could then write.
        return value.encode("utf-8", "replace").decode("utf-8")
    if isinstance(value, list):
        return [_restore(item, data, depth - 1) for item in value]
    if not isinstance(value, dict):
        return value
    if _BYTES in value:
        return _take(data, value[_BYTES])
    if _ARRAY in value:
        return _array(data, *value[_ARRAY])
    return {_restore(k, data, 0): _restore(v, data, depth - 1) for k, v in value.items()}


def _array(data: IO[bytes], type_name: Any, shape: Any) -> Any:
    import numpy as np

    named = type(type_name) is str and type_name[2:].isdigit() and type_name[1] in _NUMERIC_KINDS
    if not named or len(shape) > MAX_DEPTH or any(type(size) is not int for size in shape):
        raise Garbled
    dtype = np.dtype(type_name)
    content = _take(data, math.prod(shape) * dtype.itemsize)
    return np.frombuffer(content, dtype).reshape(shape).copy()
