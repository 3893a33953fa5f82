"""What happens as the server starts and stops."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Event, Thread

from streamlit import net_util

from . import training
from .warming import warm_up

SWITCH_SECONDS = 0.0003


def stay_offline() -> None:
    """Streamlit looks up the machine's addresses, outside, when its socket sees a foreign origin."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    stay_offline()
    # The libraries' objects live for good, so collections need not visit them.
    gc.freeze()
    # Whenever a slider's work lets go of the interpreter, a thread that is compiling keeps it for this long.
    sys.setswitchinterval(SWITCH_SECONDS)
    stop = Event()
    Thread(target=warm_up, args=(stop,), name="warm-up").start()
    yield
    stop.set()
    training.shut_down()
