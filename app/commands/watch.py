"""`gcnformer watch`"""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from rich.text import Text

from app.commands import flags
from app.commands.console import answers, event_line, print_json, say
from app.options import Options
from gcnformer.pipeline import Pipeline, parse_source
from gcnformer.results.result import Change
lazy from gcnformer.results.osc import OscSender


@flags.taking(flags.read_options)
def watch(options: Options, source: flags.Source = None, json: flags.Json = False) -> None:
    """Print events as they start and end, from camera 0 or the source, until Ctrl-C."""
    pipeline = Pipeline(lambda: options.load_model(say), streams=options.streams, capture=options.capture, notify=say)
    with ExitStack() as stack:
        sender = stack.enter_context(OscSender(*options.osc)) if options.osc else None
        stop = stack.enter_context(_stop_signals())
        for change in stack.enter_context(closing(pipeline.watch(parse_source(source or "0"), stop))):
            if sender:
                sender.send(change)
            if json:
                print_json(change.as_dict())
            else:
                answers.print(_line(change))


def _line(change: Change) -> Text:
    time = change.event.start if change.kind == "start" else change.event.end
    return Text.assemble(f"{time:8.1f} s  {change.kind:5}  ", event_line(change.event))


@contextmanager
def _stop_signals() -> Iterator[threading.Event]:
    """Make Ctrl-C a request, so that whoever heard of an event's start hears of its end. A second one interrupts."""
    stop = threading.Event()

    def request(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        # Not on this thread, which the signal may have caught holding the event's lock.
        threading.Thread(target=stop.set).start()

    previous = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
