"""Language models: counting, smoothing, letters, words, and their files."""

import lazy_loader  # type: ignore[import-untyped]

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["smoothing"])
