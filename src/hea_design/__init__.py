"""Inverse design of high-entropy alloys. The names in `__init__.pyi` load on first use."""

import lazy_loader

from hea_design import reporting
from hea_design.tables.tabular import Tabular

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

Tabular.draw = reporting.main_chart
