"""The one place that turns a model's name into the model."""

from lmsolve.lm.model import load

__all__ = ["load"]
