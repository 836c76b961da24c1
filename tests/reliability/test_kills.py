"""A process that gets SIGKILL runs no handler and flushes nothing."""

import multiprocessing
import signal
import sys
import time

import pytest
import torch

from gcnformer.files import DEFAULT_MODEL
from gcnformer.teaching.store import Store
from gcnformer.training.trainer import Trainer
from tests.paper.ntu_files import TINY
from tests.paper.test_commands import weights
from tests.puppet import save_plain_table
from tests.reliability import victims
from tests.teaching.acts import acting

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")


def start(work, *arguments):
    """Forked from one process that has imported torch, which takes longer than the work."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([victims.__name__])
    process = context.Process(target=work, args=arguments, daemon=True)
    process.start()
    return process


def was_killed(process):
    process.join(120)
    return process.exitcode == -signal.SIGKILL


@pytest.mark.parametrize("delay", [0, 0.001, 0.002, 0.003, 0.005, 0.02])
def test_taught_examples_survive_at_any_moment(tmp_path, delay):
    reports, report = multiprocessing.Pipe(duplex=False)
    process = start(victims.endless_teaching, tmp_path, report)
    assert reports.poll(120)
    time.sleep(delay)
    process.kill()
    assert was_killed(process)
    while reports.poll():
        saved = reports.recv()

    store = Store(tmp_path)
    (action,) = store.actions
    assert store.problems == []
    assert int(action.name) >= saved
    assert len(store.off) >= saved
    assert [example.points[0, 0, 0] for example in action.examples.values()][:saved] == list(range(1, saved + 1))


def test_the_earlier_model_survives_teaching(tmp_path):
    save_plain_table(tmp_path / "in" / "flap" / "one.csv", acting("flap", 1))
    mine = DEFAULT_MODEL.copy(tmp_path / "mine.safetensors")
    arguments = ["teach", tmp_path / "in", "--model", mine, "--output", mine, "--device=cpu"]
    assert was_killed(start(victims.command, arguments, mine.name, 0))
    assert mine.read_bytes() == DEFAULT_MODEL.read_bytes()


def test_training_goes_on_from_its_last_whole_checkpoint(run, ntu, tmp_path, monkeypatch):
    train = ["train", ntu, "--recipe=ntu60-xsub", "--device=cpu", *TINY, "--set=epochs=4", "--run"]
    assert was_killed(start(victims.command, [*train, tmp_path / "killed"], "checkpoint.pt", 2))
    assert was_killed(start(victims.command, [*train, tmp_path / "killed"], "model.safetensors", 0))

    epochs, run_epoch = [], Trainer.run_epoch
    monkeypatch.setattr("gcnformer.training.paper.report.draw_confusion", lambda *_: None)
    monkeypatch.setattr(Trainer, "run_epoch", lambda *given: epochs.append(given[0].epoch) or run_epoch(*given))
    assert (run(*train, tmp_path / "killed").status, epochs) == (0, [])
    assert was_killed(start(victims.command, [*train, tmp_path / "whole"], "scores.npy", 0))
    torch.testing.assert_close(weights(tmp_path / "killed"), weights(tmp_path / "whole"), rtol=0, atol=0)
