"""What happens as the server starts and stops."""

import gc
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import jax
from streamlit import net_util

from . import assets, explorer, small_networks, training


def stay_offline() -> None:
    """Streamlit looks up the machine's addresses, outside, when its socket sees a foreign origin."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    stay_offline()
    # Otherwise a slider's small job waits in one queue behind long training chunks.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    # The libraries' objects live for good, so collections need not visit them.
    gc.freeze()
    warming = ThreadPoolExecutor(1, "warm-up")
    for job in (explorer.warm_up, assets.warm_up, training.warm_up, small_networks.warm_up):
        warming.submit(job)
    yield
    warming.shutdown(cancel_futures=True)
    training.shut_down()
