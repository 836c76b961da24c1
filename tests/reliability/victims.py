"""Work for a process that is about to be killed."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

import numpy as np
import torch
import torch._dynamo

from app.cli import main
from gcnformer.teaching import teacher
from gcnformer.teaching.store import Store
from gcnformer.training.paper import run
from tests.teaching.acts import example


def command(arguments, name, survives):
    """Runs the command, and is killed halfway through saving the file `name`, after `survives` whole saves of it."""
    torch.set_num_threads(1)
    run._SAVE_EVERY, teacher._ROUNDS = 0, 1
    saves = count()

    def kill(event, details):
        if event == "os.rename" and Path(details[1]).name == name and next(saves) == survives:
            os.truncate(details[0], Path(details[0]).stat().st_size // 2)
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(kill)
    main([str(argument) for argument in arguments])


def endless_teaching(folder, report):
    """Adds examples, saves each again as a recording does, and renames the action. Reports each round that is done."""
    store, shown = Store(folder), example("flap", 1)
    action = store.named("0")
    for number in count(1):
        shown.points[0, 0, 0] = np.float32(number)
        store.save_example(action, shown, store.save_example(action, shown))
        store.rename(action, str(number))
        store.switch_built_in(str(number), is_on=False)
        report.send(number)
