"""What a network provides, and how a system finds and loads the one that a recipe or a model names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from pan_common.artifacts.model_folder import RECIPE, ModelFolder
from pan_common.io.errors import PanError, UsageError
from pan_common.runtime.choice import Runtime, choose_runtime
from pan_common.training.cost import Cost
from pan_common.training.recipes import ENCODER_SHAPE, Recipe, parse_recipe, read_recipe_file
from pan_common.training.run import Trained, TrainingRun

Corpus = TypeVar("Corpus", contravariant=True)
Model = TypeVar("Model", covariant=True)


class Answering(Protocol[Model]):
    """What it takes to open a network's folders. A `Model` that needs Keras says so before all else."""

    @property
    def Recipe(self) -> type[Recipe]: ...

    @property
    def Model(self) -> Callable[[Any, ModelFolder, Runtime], Model]: ...


class Network(Answering[Model], Protocol[Corpus, Model]):
    """The names in the `__init__.py` of a network's folder. Each `Any` is its own recipe or examples."""

    def choose_examples(self, recipe: Any, corpus: Corpus, /) -> Any:
        """Refuses data that cannot train the network, before anything slow has begun."""

    def train(self, run: TrainingRun[Any], examples: Any, /) -> Trained: ...

    def estimate_cost(self, recipe: Any, training_problems: int, answered_problems: int, /) -> Cost: ...


@dataclass(frozen=True)
class RecipeFile:
    text: str
    tables: dict[str, Any]
    recipe: Recipe


@dataclass(frozen=True)
class Registry(Generic[Corpus, Model]):
    package: str
    networks: Mapping[str, Network[Corpus, Model]]
    """By the `network` of their recipes."""

    retired: Mapping[str, Answering[Model]] = field(default_factory=dict)
    migrate: Callable[[Mapping[str, Any], bool], Mapping[str, Any]] = lambda tables, already_trained: tables
    """A released recipe in today's keys. One that is to be trained names no retired network."""

    def __getitem__(self, recipe: Recipe) -> Network[Corpus, Model]:
        return self.networks[recipe.network]

    def read_recipe(self, name_or_file: str | Path) -> RecipeFile:
        text, written = read_recipe_file(self.package, name_or_file)
        tables = dict(self.migrate(written, False))
        try:
            return RecipeFile(text, tables, self._parse(tables, already_trained=False))
        except ValueError as error:
            raise UsageError(f"The recipe {name_or_file} cannot be used. {error}.") from error

    def recipe_to_carry_on(self, model: ModelFolder, name_or_file: str | Path | None) -> RecipeFile:
        """By default the model's own. Any other must give the network the same shape."""
        earlier = self.recipe_of(model)
        if earlier.SHAPE is None:
            raise UsageError(f"The network of {model.path}, {earlier.network}, can only be trained anew.")
        file = self.read_recipe(name_or_file or model.path / RECIPE)
        for key in ("network", *(ENCODER_SHAPE if earlier.encoder else ["encoder"]), *earlier.SHAPE):
            if _setting(earlier, key) != _setting(file.recipe, key):
                raise UsageError(f"To carry on from {model.path}, `{key}` must be as in its recipe.")
        return file

    def recipe_of(self, model: ModelFolder) -> Recipe:
        try:
            return self._parse(self.migrate(model.recipe, True), already_trained=True)
        except ValueError as error:
            raise PanError(f"The model {model.path} is damaged, or from a later release. {error}.") from error

    def load(self, model: ModelFolder, runtime: Runtime) -> Model:
        recipe = self.recipe_of(model)
        return {**self.networks, **self.retired}[recipe.network].Model(recipe, model, runtime)

    def _parse(self, tables: Mapping[str, Any], already_trained: bool) -> Recipe:
        name = tables.get("network")
        known = {**self.networks, **self.retired}
        if not isinstance(name, str) or name not in known:
            raise ValueError(f"`network` must be one of {', '.join(self.networks)}")
        return parse_recipe(known[name].Recipe, tables, already_trained)


def _setting(table: object, key: str) -> object:
    """None if a table on the way is absent."""
    for name in key.split("."):
        table = getattr(table, name, None)
    return table


class LoadedModel(Generic[Model]):
    """What Verifier and Detector share."""

    _networks: Registry[Any, Model]

    def __init__(self, model: ModelFolder, runtime: str) -> None:
        chosen = choose_runtime(runtime)
        self.folder = model.path
        self.name = model.path.name
        self.checksum = model.fingerprint
        self.fingerprint = f"{model.fingerprint} {chosen.value}"
        self._saved, self._runtime = model, runtime
        self._model = self._networks.load(model, chosen)

    @classmethod
    def load(cls, model: str | Path | None = None, runtime: str = "auto") -> Self:
        """`model` is a shipped model's name or a folder, by default $PAN_MODEL or else best.
        `runtime` is auto, keras or openvino."""
        return cls(ModelFolder.open(cls._networks.package, model), runtime)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """A compiled network cannot be pickled, so a copy compiles its own from the weights."""
        return type(self), (self._saved, self._runtime)
