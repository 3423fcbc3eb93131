"""Typed values from YAML or JSON, checked against the dataclass that describes them."""

import dataclasses
import functools
import re
import types
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from clairvoix.errors import UserError, unknown

Record = TypeVar("Record")

_field_types = functools.cache(get_type_hints)


def build(kind: type[Record], plain: Any, key: str = "") -> Record:
    """`plain` as a `kind`. An error names the dotted key at fault, below `key`."""
    record: Record = _convert(kind, plain, key)
    return record


def _convert(kind: Any, value: Any, key: str) -> Any:
    if kind is Any or type(value) is kind:
        return value
    # PyYAML reads 1e-3 as text.
    if kind is float and (type(value) is int or re.fullmatch(r"\d+[eE]-?\d+", str(value))):
        return float(value)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):  # Records only use `X | None`.
        return None if value is None else _convert(arguments[0], value, key)
    if origin is Literal:
        if value not in arguments:
            raise unknown(f"value of {key}", str(value), arguments)
        return value
    if origin is list and isinstance(value, list):
        return [_convert(arguments[0], item, key) for item in value]
    if origin is tuple and isinstance(value, list | tuple) and len(value) == len(arguments):
        return tuple(_convert(*pair, key) for pair in zip(arguments, value, strict=True))
    if origin is dict and isinstance(value, dict):
        return {
            _convert(arguments[0], name, key): _convert(arguments[1], item, f"{key}.{name}")
            for name, item in value.items()
        }
    if hasattr(kind, "_fields") and isinstance(value, list):  # JSON has a named tuple as a list.
        return kind(*value)
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return _convert_fields(kind, value, f"{key}." if key else "")
    expected = "a mapping" if dataclasses.is_dataclass(kind) else kind.__name__
    raise UserError(f"{key or 'the file'} must be {expected}, not {value!r}")


def _convert_fields(kind: Any, values: dict[str, Any], prefix: str) -> Any:
    fields = _field_types(kind)
    for name in values.keys() - fields.keys():
        raise unknown("key", f"{prefix}{name}", (prefix + known for known in fields))
    converted = {name: _convert(fields[name], item, prefix + name) for name, item in values.items()}
    try:
        return kind(**converted)
    except (TypeError, ValueError) as error:  # A required key is missing, or a value out of range.
        raise UserError(f"{prefix.rstrip('.')}: {error}") from error
