from .alloys import Alloy, Composition, Condition, Phase, Route, Step
from .alloys.weighing import weigh
from .design.explain.explanation import explain
from .design.goal import Goal
from .design.search.search import search
from .design.space import DesignSpace
from .design.tune.tune import tune
from .errors import InputError
from .models.adapting import train
from .models.evaluation import evaluate
from .models.surrogate import Surrogate
from .paper.reproduction import reproduce
from .planning.campaign import Campaign
from .planning.settings import Lab
from .tables.dataset import Dataset, Measurement
from .tables.reading.reader import read_table

__version__: str

__all__ = [
    "Alloy",
    "Campaign",
    "Composition",
    "Condition",
    "Dataset",
    "DesignSpace",
    "Goal",
    "InputError",
    "Lab",
    "Measurement",
    "Phase",
    "Route",
    "Step",
    "Surrogate",
    "evaluate",
    "explain",
    "read_table",
    "reproduce",
    "search",
    "train",
    "tune",
    "weigh",
]
