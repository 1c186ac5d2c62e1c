from .corpus import Corpus as Corpus
from .corpus import read_corpus as read_corpus
from .corpus.concordance import concordance as concordance
from .corpus.frames import fillers as fillers
from .corpus.frames import keywords as keywords
from .models import load_model as load_model
from .models import train as train
from .paradigms import calibrate as calibrate
from .paradigms import english_sets as english_sets
from .paradigms import evaluate as evaluate
from .paradigms import pretrained_sets as pretrained_sets
from .paradigms import substitutes as substitutes
from .partitions import Language as Language
from .partitions import Partition as Partition
from .partitions import information as information
from .partitions import learn_categories as learn_categories
from .partitions import mutual_information as mutual_information
from .partitions.learning import learn_tagger as learn_tagger
from .partitions.learning import load_tagger as load_tagger

__version__: str
