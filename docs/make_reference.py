"""Write docs/reference.md from the public names' docstrings: `python docs/make_reference.py`."""

import inspect
import re
import textwrap
from pathlib import Path

import fsrank

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """\
# Reference

This page lists every public name of the `fsrank` package. [The Python API](api.md) shows them at
work. `python docs/make_reference.py` writes the page from the docstrings, and the tests run its
examples."""
LISTS = {"Parameters", "Attributes", "Returns", "Raises", "Warns", "See Also"}


def call(name, function):
    """How it is called. The types are in the docstring's lists."""
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    text = re.sub(r"<function (\w+) at \w+>", r"\1", f"{name}{inspect.Signature(parameters)}")
    return "```text\n" + textwrap.fill(text, 96, subsequent_indent="    ") + "\n```"


def list_item(entry):
    """From numpydoc's `name : type`, with the description indented below it."""
    head, _, description = entry.partition("\n")
    name, _, kind = head.partition(" : ")
    title = f"`{name}` ({kind})" if kind else f"`{name}`"
    return "- " + ": ".join(filter(None, [title, " ".join(description.split())]))


def paragraphs(documented):
    summary, *sections = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(documented))
    yield summary.strip()
    for title, body in zip(sections[::2], map(str.strip, sections[1::2]), strict=True):
        yield f"**{title}**"
        if title in LISTS:
            yield "\n".join(map(list_item, re.split(r"\n(?=\S)", body)))
        else:
            for part in body.split("\n\n"):
                yield f"```pycon\n{part}\n```" if part.startswith(">>>") else part


def entry(name):
    public = getattr(fsrank, name)
    yield f"## {name}"
    if inspect.isfunction(public) or hasattr(public, "fit"):
        yield call(f"fsrank.{name}", public)
    yield from paragraphs(public)
    for member, method in own_methods(public).items():
        yield f"### {name}.{member}"
        yield call(member, method)
        yield from paragraphs(method)


def own_methods(public):
    """An estimator's methods that fsrank documents, and any other method with an example."""
    return {
        name: method
        for name, method in inspect.getmembers(public, inspect.isfunction)
        if not name.startswith("_") and method.__module__.startswith("fsrank") and method.__doc__
        if hasattr(public, "fit") or ">>>" in method.__doc__
    }


def page():
    names = sorted(fsrank.__all__, key=lambda name: (name[0].isupper(), name))
    contents = ", ".join(f"`{name}`" for name in names) + "."
    parts = [INTRODUCTION, textwrap.fill(contents, 100)]
    return "\n\n".join(parts + [part for name in names for part in entry(name)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
