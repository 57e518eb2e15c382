"""Rules that hold across the whole source, and that no single module's tests can see."""

import ast
import inspect
import re
import typing
from collections import Counter
from pathlib import Path

import click
import pytest

import terravane
from terravane.cli.main import main

PACKAGE = Path(terravane.__file__).parent
TREES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")
}


def nodes(kind):
    return [
        (path, n) for path, tree in TREES.items() for n in ast.walk(tree) if isinstance(n, kind)
    ]


def commands(command=main, words=()):
    if not isinstance(command, click.Group):
        return {" ".join(words): command}
    context = click.Context(command)
    found = {}
    for name in command.list_commands(context):
        found |= commands(command.get_command(context, name), (*words, name))
    return found


def test_nothing_below_the_command_line_names_a_flag_or_a_command():
    named = [
        f"{path}:{node.lineno}"
        for path, node in nodes(ast.Constant)
        if path.parts[0] != "cli"
        and isinstance(node.value, str)
        and re.search(r"(?<![\w(-])--[a-z][a-z-]+\b(?!:)|[`\"]terravane [a-z]", node.value)
    ]
    assert named == []


def test_every_remedy_is_a_real_command_with_real_flags():
    flags = {
        name: {flag for p in command.params for flag in (*p.opts, f"--{p.name}")}
        for name, command in commands().items()
    }
    calls = [call for _, call in nodes(ast.Call) if ast.unparse(call.func) == "Remedy"]
    assert len(calls) > 20
    for call in calls:
        given = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        task = getattr(given.pop("task", None), "value", None)
        known = flags[task] if isinstance(task, str) else set().union(*flags.values())
        wanted = {f"--{name.replace('_', '-')}" for name in given.keys() - {"world"}}
        assert wanted <= known, ast.unparse(call)


def test_no_two_public_classes_share_a_name():
    names = Counter(node.name for _, node in nodes(ast.ClassDef) if not node.name.startswith("_"))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("name", [n for n in terravane.__all__ if n[0].islower()])
def test_what_a_public_function_returns_is_public(name):
    def ours(annotation):
        is_ours = getattr(annotation, "__module__", "").startswith("terravane")
        own = {annotation.__name__} if is_ours else set()
        return own.union(*map(ours, typing.get_args(annotation)))

    returned = inspect.signature(getattr(terravane, name)).return_annotation
    assert ours(returned) <= set(terravane.__all__)
