from tests.paper.conftest import exact_denormals, ntu
from tests.terminal.conftest import model, run, table

__all__ = ["exact_denormals", "model", "ntu", "run", "table"]
