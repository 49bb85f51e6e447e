"""Solve word games with probabilistic language models.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a command
pays only for what it needs.
"""

import importlib

import lazy_loader

__version__ = "0.3.0"
_listed, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    # gym is not listed, as `import *` would then need its extra.
    return importlib.import_module(f"{__name__}.gym") if name == "gym" else _listed(name)
