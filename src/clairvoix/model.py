"""A model folder. Each part is read when first used, so a recipe can fill it stage by stage."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from clairvoix.alignment.aligner import Aligner
from clairvoix.alignment.network import AlignerNetwork
from clairvoix.alignment.topology import Columns
from clairvoix.classifier.cnn import PhoneCnn
from clairvoix.config import Config, override_config
from clairvoix.data.files import (
    read_arrays,
    read_json,
    read_text,
    write_arrays,
    write_json,
    write_text,
)
from clairvoix.errors import UserError
from clairvoix.interpret.anps import Reference
from clairvoix.interpret.ncd import Detectors
from clairvoix.lang.language import Language, language_file, load_language
from clairvoix.lang.lexicon import Lexicon, format_lexicon, read_lexicon
from clairvoix.networks import best_device, load_weights
from clairvoix.reading.validation import Svm
from clairvoix.records import build
from clairvoix.scoring.predictor import Predictor

FORMAT_VERSION = 1
ENGLISH = Path(__file__).parent / "models" / "english"
CARD, LANGUAGE, LEXICON = "model.json", "language.yaml", "lexicon.txt"
ALIGNER, VALIDATOR = "aligner.safetensors", "validator.json"
CNN, REFERENCE, DETECTORS = "cnn.safetensors", "reference.safetensors", "detectors.json"
PREDICTOR = "predictor.safetensors"
SYNTHETIC_NOTICE = (
    "The model was trained on synthetic speech: its results say nothing about people."
)
_RUN_TIME_SETTINGS = ("lexicon", "grammar", "search", "reading", "validation", "anps")


@dataclass(frozen=True)
class Card:
    """What a model is, and what it was trained on."""

    format_version: int
    clairvoix_version: str
    synthetic: bool
    trained_on: dict[str, str]
    config: Config
    has_predictor: bool = False


class Model:
    def __init__(self, folder: Path, card: Card) -> None:
        self.folder = folder
        self.card = card
        self.config = card.config

    def __reduce__(self) -> tuple[type["Model"], tuple[Path, Card]]:
        # A worker process reads the parts for itself: search graphs cannot be copied to it.
        return Model, (self.folder, self.card)

    @property
    def notice(self) -> str | None:
        """What every output must say about this model."""
        return SYNTHETIC_NOTICE if self.card.synthetic else None

    @cached_property
    def language(self) -> Language:
        return load_language(self.part(LANGUAGE))

    @cached_property
    def lexicon(self) -> Lexicon:
        own = [Path(self.config.lexicon)] if self.config.lexicon else []
        return Lexicon(self.language, self.part(LEXICON), *own)

    @cached_property
    def aligner(self) -> Aligner:
        network = AlignerNetwork(
            Columns(len(self.language.phones)).states, self.config.aligner.width
        )
        network = load_weights(network, self.part(ALIGNER)).to(best_device())
        return Aligner(network, self.language, self.config.grammar, self.config.search)

    @cached_property
    def svms(self) -> list[Svm]:
        return build(list[Svm], read_json(self.part(VALIDATOR)))

    @cached_property
    def cnn(self) -> PhoneCnn:
        cnn = PhoneCnn(len(self.language.phones), self.config.classifier)
        return load_weights(cnn, self.part(CNN)).to(best_device())

    @cached_property
    def reference(self) -> Reference:
        arrays = read_arrays(self.part(REFERENCE))
        detectors = build(list[Detectors], read_json(self.part(DETECTORS)))
        return Reference(arrays["medians"], arrays["scales"], detectors)

    @cached_property
    def predictor(self) -> Predictor | None:
        """None if the model's recipe had no ratings to learn."""
        if not self.card.has_predictor:
            return None
        return load_weights(self.new_predictor(), self.part(PREDICTOR))

    def new_predictor(self) -> Predictor:
        return Predictor(self.reference.detectors, len(self.language.phones), self.config)

    def part(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise UserError(f"the model {self.folder} is incomplete: it has no {name}")
        return self.folder / name


def load_model(folder: str | Path | None = None, config: str | Path | None = None) -> Model:
    """The model in `folder`, by default the English one, with the settings in `config` if given."""
    folder = ENGLISH if folder is None else Path(folder)
    if not (folder / CARD).is_file():
        raise UserError(f"{folder} is not a model folder: it has no {CARD}")
    plain = read_json(folder / CARD)
    version = plain.get("format_version") if isinstance(plain, dict) else None
    if version != FORMAT_VERSION:
        raise UserError(f"{folder} has format version {version}, which needs a newer clairvoix")
    card = build(Card, plain, CARD)
    if config is not None:
        card = replace(card, config=override_config(card.config, Path(config), _RUN_TIME_SETTINGS))
    return Model(folder, card)


def write_card(folder: Path, card: Card) -> None:
    """The card names no file of the machine that trained the model, nor that machine's engine."""
    search = replace(card.config.search, engine="auto")
    portable = replace(
        card.config, language=LANGUAGE, lexicon=None, labels=None, corpus={}, search=search
    )
    write_json(folder / CARD, replace(card, config=portable))


def write_language(folder: Path, config: Config) -> None:
    language = load_language(config.language)
    own = read_lexicon(Path(config.lexicon), language) if config.lexicon else {}
    write_text(folder / LEXICON, format_lexicon(own))
    write_text(folder / LANGUAGE, read_text(language_file(config.language)))


def write_reference(folder: Path, reference: Reference) -> None:
    write_arrays(folder / REFERENCE, {"medians": reference.medians, "scales": reference.scales})
    write_json(folder / DETECTORS, reference.detectors, indent=None)
