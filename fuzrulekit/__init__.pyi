from .comparison.noise import noise_protocol as noise_protocol
from .comparison.overlap import compare_rules as compare_rules
from .comparison.run import compare as compare
from .comparison.study import Study as Study
from .comparison.study import load_study as load_study
from .data.black_box import train_black_box as train_black_box
from .data.catalogue import list_datasets as list_datasets
from .data.catalogue import load_dataset as load_dataset
from .data.dataset import Dataset as Dataset
from .data.reading import read_table as read_table
from .methods.anchors import Anchors as Anchors
from .methods.dfr import DFRClassifier as DFRClassifier
from .methods.dfr import DFRRegressor as DFRRegressor
from .methods.fuzred import FuzRED as FuzRED
from .methods.idrf import IDRF1 as IDRF1
from .methods.idrf import IDRF2 as IDRF2
from .methods.idrf import IDRF3 as IDRF3
from .methods.paes_rcs import FuzzyTreeClassifier as FuzzyTreeClassifier
from .methods.paes_rcs import PAESRCSClassifier as PAESRCSClassifier
from .methods.paes_rcs import PAESRCSRegressor as PAESRCSRegressor
from .methods.rfnn import RFNNClassifier as RFNNClassifier
from .methods.sucrage import SUCRAGEClassifier as SUCRAGEClassifier
from .methods.surrogate import Surrogate as Surrogate
from .rules import RuleBase as RuleBase
from .rules import load_rules as load_rules

__version__: str
