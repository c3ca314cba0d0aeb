"""Signs that the model's classes each keep to one job."""

import inspect
import pkgutil
from importlib import import_module

from p2pfleet import model

MOST_METHODS = 30


def methods(kind):
    """Its own and those that it inherits from this project, properties included."""
    return {
        name
        for base in kind.__mro__
        if base.__module__.startswith("p2pfleet")
        for name, member in vars(base).items()
        if inspect.isroutine(member) or isinstance(member, property)
        if name == "__init__" or not name.startswith("__")
    }


def test_no_class_has_more_than_thirty_methods():
    modules = pkgutil.walk_packages(model.__path__, f"{model.__name__}.")
    counts = {
        kind.__qualname__: len(methods(kind))
        for module in modules
        for _, kind in inspect.getmembers(import_module(module.name), inspect.isclass)
        if kind.__module__ == module.name
    }
    assert counts["BattlePage"] > counts["Page"] > 5
    assert {name: count for name, count in counts.items() if count > MOST_METHODS} == {}
