"""Describes what programs may rely on. At a release: python -m tests.surface.snapshot"""

import argparse
import inspect
import json
import pkgutil
from collections.abc import Iterator
from dataclasses import MISSING, Field, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints
from unittest import mock

import pincite

FOLDER = Path(__file__).with_name("released")
_PROSE = {"description", "summary", "title", "examples", "tags"}
_LIMITS = {"maxLength", "minLength", "maxItems", "minItems", "maximum", "minimum", "pattern", "enum"}
_DUNDERS = {"__enter__", "__exit__", "__iter__", "__len__"}
_BY_POSITION = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def python() -> dict[str, Any]:
    return {name: _class(getattr(pincite, name)) for name in pincite.__all__}


def _class(kind: type) -> dict[str, Any]:
    members = {
        name: _signature(member) if inspect.isroutine(member) else {}
        for name, member in inspect.getmembers(kind)
        if (not name.startswith("_") or name in _DUNDERS) and not hasattr(Exception, name)
    }
    described = {"bases": [base.__name__ for base in kind.__mro__[1:]], "new": _signature(kind), "members": members}
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        described["fields"] = {field.name: _field(field, hints[field.name]) for field in fields(kind)}
    return described


def _signature(function: Any) -> dict[str, Any]:
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    parameters: dict[str, Any] = {}
    for each in given:
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            parameters["*" if each.kind is each.VAR_POSITIONAL else "**"] = {}
        else:
            parameters[each.name] = {"required": True} if each.default is each.empty else _default(each.default)
    return {"positional": [each.name for each in given if each.kind in _BY_POSITION], "parameters": parameters}


def _default(value: Any) -> dict[str, str]:
    # A function's repr holds its address, and a dataclass's grows with its fields.
    return {"default": getattr(value, "__name__", type(value).__name__ if is_dataclass(value) else repr(value))}


def _field(field: Field, hint: Any) -> dict[str, Any]:
    value = field.default if field.default_factory is MISSING else field.default_factory()
    return {"accepts": _accepted(hint), **({"required": True} if value is MISSING else _default(value))}


def _accepted(hint: Any) -> list[str]:
    """The members of a union and the values of a literal, one by one, so that more may be added."""
    if get_origin(hint) is Literal:
        return [repr(value) for value in get_args(hint)]
    if get_origin(hint) in (Union, UnionType):
        return [name for member in get_args(hint) for name in _accepted(member)]
    if arguments := [argument for argument in get_args(hint) if argument is not ...]:
        return [f"{get_origin(hint).__name__} of {name}" for argument in arguments for name in _accepted(argument)]
    return [hint.__name__]


def commands() -> dict[str, Any]:
    package = import_module("pincite.cli.commands")
    described = {}
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}").configure(parser := argparse.ArgumentParser(add_help=False))
        described[module.name] = _command(parser)
    return described


def _command(parser: argparse.ArgumentParser) -> dict[str, Any]:
    described: dict[str, Any] = {"positional": [], "arguments": {}, "commands": {}}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            described["commands"] = {name: _command(child) for name, child in action.choices.items()}
            continue
        required = action.required and action.nargs != "*"  # Python 3.11 calls that required
        argument = {"takes": action.nargs, **({"required": True} if required else _default(action.default))}
        if action.choices:
            argument["enum"] = list(action.choices)
        if not action.option_strings:
            described["positional"].append(action.dest)
        described["arguments"] |= dict.fromkeys(action.option_strings or [action.dest], argument)
    return described


def settings() -> dict[str, Any]:
    from pincite.model.settings import Settings

    hints = get_type_hints(Settings)
    described = {field.name: _field(field, hints[field.name]) for field in fields(Settings)}
    for setting in described.values():
        if "Path(" in setting["default"]:  # follows the machine
            del setting["default"]
    return described


def openapi() -> dict[str, Any]:
    from pincite.api.app import create_app

    return described_api(create_app(mock.Mock()).openapi())


def described_api(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    sent = _referenced([operation.get("requestBody") for operation in operations], schemas)
    return {
        "paths": {path: _schema(value, True) for path, value in document["paths"].items()},
        "schemas": {name: _schema(schema, name in sent) for name, schema in schemas.items()},
    }


def _referenced(value: Any, schemas: dict[str, Any]) -> set[str]:
    names: set[str] = set()
    while more := {name for name in schemas if f'/schemas/{name}"' in json.dumps(value)} - names:
        names |= more
        value = [schemas[name] for name in more]
    return names


def _schema(value: Any, sent: bool) -> Any:
    """Without prose, and with lists keyed by name. A field is `required` of a caller, or `always` in a reply."""
    if not isinstance(value, dict):
        return value
    described: dict[str, Any] = {}
    for key, inner in value.items():
        if key == "properties":
            mark, needed = {"required" if sent else "always": True}, value.get("required", ())
            described[key] = {name: _schema(inner[name], sent) | (mark if name in needed else {}) for name in inner}
        elif key in ("parameters", "anyOf", "oneOf"):
            described[key] = {_name(member): _schema(member, sent) for member in inner}
        elif key == "const":
            described["enum"] = [inner]
        elif key not in _PROSE and (key != "required" or inner is True):
            described[key] = _schema(inner, sent)
    return described


def _name(member: dict[str, Any]) -> str:
    return str(member.get("name") or member.get("$ref") or member.get("type"))


def breaks(released: Any, now: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Each difference that is not an addition which a program may ignore."""
    where = " > ".join(path)
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key in now:
                yield from breaks(value, now[key], (*path, key))
            elif key != "required" and key not in _LIMITS:
                yield f"{where} > {key} is gone"
        for key in now.keys() - released.keys():
            if key == "required" or (isinstance(now[key], dict) and now[key].get("required")):
                yield f"{where} > {key} is newly required"
            elif key in _LIMITS and not isinstance(now[key], dict):
                yield f"{where} > {key} is a new limit"
    elif isinstance(released, list) and isinstance(now, list):
        if path[-1] == "positional" and now[: len(released)] != released:
            yield f"{where} was {released}, and is {now}"
        else:
            yield from (f"{where} has lost {value}" for value in released if value not in now)
    elif released != now and (path[-1:], released, now) != (("takes",), "+", "*"):  # which still takes all that it took
        yield f"{where} was {released!r}, and is {now!r}"


PARTS = {part.__name__: part for part in (python, commands, settings, openapi)}


def released(part: str) -> Any:
    return json.loads((FOLDER / f"{part}.json").read_text(encoding="utf-8"))


def _lines(value: Any, depth: int) -> str:
    """JSON with one entry a line down to `depth`, so that a release's additions can be read in its diff."""
    if not (depth and value and isinstance(value, dict)):
        return json.dumps(value, ensure_ascii=False)
    entries = (f"{json.dumps(key)}: {_lines(inner, depth - 1)}" for key, inner in value.items())
    return "{\n " + ",\n".join(entries).replace("\n", "\n ") + "\n}"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, part in PARTS.items():
        text = _lines(part(), 1 if part is settings else 3)
        (FOLDER / f"{name}.json").write_text(text + "\n", encoding="utf-8")
