from .alloys import Alloy, Composition, Condition, Phase, Route, Step
from .alloys.weighing import weigh
from .design.explaining.explanation import explain
from .design.goal import Goal
from .design.searching import search
from .design.space import DesignSpace
from .design.tuning.tune import tune
from .errors import InputError
from .models.evaluation import evaluate
from .models.surrogate import Surrogate
from .models.training import train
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
