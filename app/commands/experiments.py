"""`gcnformer train` and `gcnformer evaluate` with a recipe."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import torch
from rich import progress as bars

from app.commands import flags
from app.commands.console import messages, print_json, print_text, say
from app.commands.experiment_flags import Request
from gcnformer.datasets.folder import Recordings
from gcnformer.datasets.prepare import Dataset, Progress, prepare
from gcnformer.datasets.protocols import BENCHMARKS, Fold, split
from gcnformer.errors import InputError
from gcnformer.files import require_writable, writing
from gcnformer.model.config import PRESETS
from gcnformer.model.device import choose_device
from gcnformer.model.storage import load_model, save_model
from gcnformer.skeleton.streams import ALL_STREAMS, Stream
from gcnformer.training import processes
from gcnformer.training.paper.evaluation import Evaluation, evaluate
from gcnformer.training.paper.log import has_tensorboard
from gcnformer.training.paper.recipe import Recipe, recipe_for
from gcnformer.training.paper.report import as_fields, as_markdown, write_report
from gcnformer.training.paper.run import Run, recipe_folder, score
from gcnformer.training.paper.studies import STUDIES, Comparison, compare
lazy from gcnformer.capture.recording import Recording, find_recordings


def train_recipes(request: Request, output: Path | None) -> None:
    studies = _names("--study", request.study, STUDIES)
    if output and (studies or request.validate or "," in str(request.recipes)):
        raise InputError("--output takes the model of one recipe, without --study or --validate")
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"{output} cannot be written: --output is a file in a folder that exists")
    if output:
        require_writable(output.parent)
    with _experiments(request) as experiments:
        if not has_tensorboard():
            _tell("No TensorBoard logs are written: they need gcnformer[training] to be installed")
        for experiment in experiments:
            for name in studies:
                recipe = experiment.recipe(STUDIES[name].streams)
                result = compare(name, recipe, request.seeds or 3, experiment.measure)
                _show(result, experiment.folder(recipe), request.json)
            if not studies:
                recipe = experiment.recipe()
                _show(experiment.measure(recipe), experiment.folder(recipe), request.json)
                if output:
                    experiment.save(recipe, output)


def evaluate_recipes(request: Request, model: Path | None, output: Path | None) -> None:
    with _experiments(request) as experiments:
        for experiment in experiments:
            recipe = experiment.recipe()
            if model:
                _show(experiment.measure_file(model, recipe), output, request.json)
            elif all(run.model_path.exists() for run in experiment.runs(recipe)):
                _show(experiment.measure(recipe), output or experiment.folder(recipe), request.json)
            else:
                raise InputError(
                    f"{request.run} holds no finished {experiment.name} run with these options: "
                    "train with them first, or give --model"
                )


@dataclass
class _Experiment:
    name: str
    request: Request
    device: torch.device
    progress: Progress

    def recipe(self, streams: tuple[Stream, ...] = ALL_STREAMS) -> Recipe:
        request, recipe = self.request, recipe_for(self.name, self.request.small)
        if request.streams is not None:
            streams = flags.read_names("--streams", request.streams, Stream)
        shape = PRESETS[request.preset] if request.preset else recipe.architecture
        recipe = recipe.with_settings(request.settings or (), shape)
        if (recipe.space == "picture") != (self.name == "folder"):
            raise InputError("the space of a folder of recordings is picture, and that of a benchmark world or body")
        return replace(recipe, streams=streams)

    @cached_property
    def dataset(self) -> Dataset:
        recordings = None
        if self.name == "folder":
            recordings = Recordings(find_recordings, lambda path: Recording(path, flags.DEFAULTS).poses())
        with processes.first_goes_first():
            dataset = prepare(self.name, self.request.data, self.request.run / "cache", self.progress, recordings)
        store, whole = dataset.store, dataset.benchmark.samples
        if store.skipped:
            _tell(f"Skipped {len(store.skipped)} of the samples; {store.skipped_path} says why")
        if whole not in (None, len(store.samples)):
            _tell(f"{len(store.samples)} samples are here, where {self.name} has {whole}: its figures will not compare")
        return dataset

    @cached_property
    def folds(self) -> list[Fold]:
        return split(self.dataset.benchmark, self.dataset.store.samples, self.request.validate)

    def folder(self, recipe: Recipe) -> Path:
        return recipe_folder(self.request.run, self.dataset, recipe)

    def runs(self, recipe: Recipe) -> list[Run]:
        return [Run(self.dataset, recipe, fold, self.request.run) for fold in self.folds[: self.request.folds]]

    def measure(self, recipe: Recipe) -> Evaluation:
        """Trains whatever has not been trained."""
        runs, scores = self.runs(recipe), []
        for run in runs:
            if not run.model_path.exists():
                _tell(f"Training in {run.folder}", "")
            scores.append(run.scores(self.device, self.progress))
        return evaluate(self.dataset, recipe, [run.fold for run in runs], scores)

    def measure_file(self, path: Path, recipe: Recipe) -> Evaluation:
        model = load_model(path, str(self.device))
        spec, store = model.spec, self.dataset.store
        if spec.actions != self.dataset.actions or (spec.preprocessing.space == "picture") != store.in_picture:
            raise InputError(f"{path} was not trained on {self.name}: its actions or its input differ")
        if len(self.folds) > 1:
            raise InputError(f"{self.name} has several folds, each with a model of its own: leave --model out")
        streams = tuple(stream for stream in recipe.streams if stream in spec.streams)
        if not streams:
            raise InputError(f"{path} has none of these streams; it has {', '.join(spec.streams)}")
        window = spec.preprocessing
        recipe = replace(
            recipe, architecture=spec.architecture, streams=streams, frames=window.frames, space=window.space
        )
        scores = score(model, store, self.folds[0].test, recipe, self.progress)
        return replace(evaluate(self.dataset, recipe, self.folds, [scores]), model=str(path))

    def save(self, recipe: Recipe, path: Path) -> None:
        """Where there are several folds, no fold's model is the one to keep, and another learns from every sample."""
        fold = self.folds[0] if len(self.folds) == 1 else Fold("all", self.dataset.store.samples, [])
        model = Run(self.dataset, recipe, fold, self.request.run).model(self.device, self.progress)
        if processes.rank() == 0:
            with writing(path):
                save_model(model, path)
            say(f"Wrote {path}", "")


@contextmanager
def _experiments(request: Request) -> Iterator[Iterator[_Experiment]]:
    names = _names("--recipe", request.recipes, BENCHMARKS)
    torch.set_flush_denormal(True)  # on a CPU, the tiny numbers of a sharp softmax are very slow
    with writing(request.run), processes.joined(choose_device(request.device)) as device, _progress_bar() as progress:
        yield (_Experiment(name, request, device, progress) for name in names)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """In a log file, where a bar cannot be redrawn, a line a minute."""
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TimeRemainingColumn())
    hidden = processes.rank() > 0 or not messages.is_terminal
    with bars.Progress(*columns, console=messages, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        told_at = time.monotonic()

        def progress(title: str, done: int, total: int | None) -> None:
            nonlocal told_at
            bar.update(task, description=title, completed=done, total=total, visible=done + 1 != total)
            if hidden and time.monotonic() - told_at > 60:
                told_at = time.monotonic()
                _tell(f"{title}: {done} of {total or 'many'}", "")

        yield progress


def _names(option: str, text: str | None, choices: Collection[str]) -> list[str]:
    names = [] if text is None else [name.strip().lower() for name in text.split(",")]
    if not set(names) <= set(choices):
        raise InputError(f"{option} takes some of {','.join(choices)}, not {text!r}")
    return names


def _tell(message: str, style: str = "yellow") -> None:
    if processes.rank() == 0:
        say(message, style)


def _show(result: Evaluation | Comparison, folder: Path | None, json: bool) -> None:
    if processes.rank() > 0:
        return
    if json:
        print_json(as_fields(result))
    else:
        print_text(as_markdown(result))
    if folder:
        with writing(folder):
            say(f"Wrote {write_report(result, folder)}", "")
