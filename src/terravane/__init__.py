"""Terraria's Hardmode V and Aether: forecast, found and carried out on real worlds."""

# Names are imported when first used, to keep start-up short. They are declared in __init__.pyi.
import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
