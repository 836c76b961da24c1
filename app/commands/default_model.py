"""`gcnformer train` and `gcnformer evaluate` for the default model."""

from dataclasses import replace
from pathlib import Path

from rich.progress import track
from rich.table import Table

from app.commands.console import answers, messages, say
from gcnformer.capture.finder import MediaPipeFinder
from gcnformer.errors import InputError
from gcnformer.model.config import DEFAULT_ACTIONS
from gcnformer.model.device import choose_device
from gcnformer.model.ensemble import Model
from gcnformer.model.fast import FastModel
from gcnformer.model.storage import load_model, save_model
from gcnformer.skeleton.streams import Stream
from gcnformer.training.calibration import calibrate
from gcnformer.training.data.corpus import load_corpus
from gcnformer.training.data.take import Take
from gcnformer.training.default_model import Recipe, train
from gcnformer.training.pictures import draw_confusion
from gcnformer.training.report import Report, confusion, summarise
from gcnformer.training.validation import Trial, judge, make_trials

# Thresholds are chosen and figures are measured through different cameras.
_CALIBRATION_SEED, _REPORT_SEED = 1, 2
_TRIALS_AN_ACTION = 40


def train_default(data: Path, run: Path, output: Path, device: str | None) -> None:
    takes = load_corpus(data, run / "cache", MediaPipeFinder(), say)
    recipe = Recipe()

    def report_epoch(epoch: int, losses: dict[Stream, float]) -> None:
        say(
            f"Epoch {epoch} of {recipe.epochs}: " + ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items()), ""
        )

    model = train(takes, recipe, run / "default.checkpoint", choose_device(device), report_epoch)
    model.spec = replace(model.spec, events=calibrate(_score(model, takes, _CALIBRATION_SEED), model.spec))
    save_model(model, output)
    say(f"Wrote {output}", "")


def evaluate_default(data: Path, run: Path, model: Path | None, device: str | None, output: Path | None) -> Report:
    loaded = load_model(model, device)
    if loaded.spec.actions != DEFAULT_ACTIONS:
        raise InputError(f"{model} does not have the default actions; name the recipe that it was trained with")
    trials = _score(loaded, load_corpus(data, run / "cache", MediaPipeFinder(), say), _REPORT_SEED)
    outcomes = [judge(trial, loaded.spec) for trial in trials]
    report = summarise(outcomes)
    _print(report)
    if output:
        output.mkdir(parents=True, exist_ok=True)
        draw_confusion(confusion(outcomes), DEFAULT_ACTIONS, output / "confusion.png")
    return report


def _score(model: Model, takes: list[Take], seed: int) -> list[Trial]:
    trials = make_trials(takes, _TRIALS_AN_ACTION, seed)
    fast = FastModel(model)
    return [trial.scored(fast) for trial in track(trials, "Held-out people", console=messages, transient=True)]


def _print(report: Report) -> None:
    recall = Table("action", *report.recall, title="Held-out people through virtual cameras")
    for action in DEFAULT_ACTIONS:
        recall.add_row(action, *(f"{own[action]:.0%}" if action in own else "" for own in report.recall.values()))
    real = Table("set", "right", "false falls", "false events a minute", title="Held-out real video")
    for source, figures in report.real_video.items():
        right = ", ".join(f"{action} {count}/{total}" for action, (count, total) in figures.right.items())
        real.add_row(source, right, str(figures.false_falls), f"{figures.false_events_a_minute:.2f}")
    answers.print(recall, real, f"Median delay on UT-Kinect's continuous takes: {report.median_delay:.2f} s")
