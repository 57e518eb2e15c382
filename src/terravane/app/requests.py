"""A request from the page, checked against the method that is to serve it."""

import inspect
import json
from collections.abc import Callable
from typing import Any, get_args, get_origin

from terravane.errors import InputError


def read_request(text: str, server: object) -> tuple[Callable[..., Any], dict[str, Any]]:
    """For `{"do": NAME, ...}`, the method `do_NAME` and its keywords."""
    try:
        request = {**json.loads(text)}
        method = getattr(server, f"do_{request.pop('do')}")
        signature = inspect.signature(method)
        signature.bind(**request)
        if all(_is_a(signature.parameters[name].annotation, request[name]) for name in request):
            return method, request
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise InputError("The page asked for something that Terravane does not know. Reload it.")


def _is_a(annotation: Any, value: Any) -> bool:
    if get_origin(annotation) is list:
        return type(value) is list and all(_is_a(get_args(annotation)[0], each) for each in value)
    return type(value) is (get_origin(annotation) or annotation)
