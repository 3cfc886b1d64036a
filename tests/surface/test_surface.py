from dataclasses import make_dataclass
from typing import Literal

import pytest

from tests.surface import snapshot


@pytest.mark.parametrize("part", snapshot.PARTS)
def test_the_released_surface_has_only_gained(part):
    assert list(snapshot.breaks(snapshot.released(part), snapshot.PARTS[part](), (part,))) == []


@pytest.mark.parametrize(
    ("now", "allowed"),
    [
        (lambda a, b=1, d=0, *, c=2, e=0: 0, True),
        (lambda a=0, b=1, c=2: 0, True),
        (lambda a, b=1, *, c=2, d: 0, False),
        (lambda a, d=0, b=1, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda a, b=3, *, c=2: 0, False),
        (lambda a, b, *, c=2: 0, False),
        (lambda a, b=1: 0, False),
    ],
)
def test_a_function_may_gain_optional_parameters_only(now, allowed):
    released = snapshot._signature(lambda a, b=1, *, c=2: 0)
    assert (list(snapshot.breaks(released, snapshot._signature(now))) == []) is allowed


@pytest.mark.parametrize(
    ("now", "allowed"),
    [
        ([("kind", Literal["a", "b", "c"]), ("more", int, 0)], True),
        ([("kind", Literal["a"])], False),
        ([("kind", Literal["a", "b"]), ("more", int)], False),
    ],
)
def test_a_record_may_gain_values_and_fields_with_defaults(now, allowed):
    released = snapshot._class(make_dataclass("Record", [("kind", Literal["a", "b"])]))
    assert (list(snapshot.breaks(released, snapshot._class(make_dataclass("Record", now)))) == []) is allowed


@pytest.mark.parametrize(("released", "now", "allowed"), [("+", "*", True), ("*", "+", False), ("+", "?", False)])
def test_a_command_may_take_fewer_arguments_but_never_need_more(released, now, allowed):
    assert (list(snapshot.breaks({"takes": released}, {"takes": now})) == []) is allowed


def api(request, reply, *paths):
    def fields(names):
        return {"properties": {name.strip("?"): {} for name in names}, "required": names}

    post = {"post": {"requestBody": {"required": True, "schema": {"$ref": "#/components/schemas/In"}}}}
    schemas = {"In": fields(request), "Out": fields(reply)}
    return snapshot.described_api({"paths": dict.fromkeys(paths, post), "components": {"schemas": schemas}})


@pytest.mark.parametrize(
    ("now", "allowed"),
    [
        (api(["a?", "b?"], ["x", "y"], "/old", "/new"), True),
        (api(["a", "b"], ["x"], "/old"), False),
        (api(["a"], ["x?"], "/old"), False),
        (api(["a"], ["x"], "/new"), False),
    ],
)
def test_the_api_may_ask_no_more_and_promise_no_less(now, allowed):
    assert (list(snapshot.breaks(api(["a"], ["x"], "/old"), now)) == []) is allowed
