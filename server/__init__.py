"""The live socket and what stands behind it."""

import gc

import jax

from .system import share_one_heap

ALLOCATIONS_A_COLLECTION = 10_000  # the usual 700 slows both the imports that follow and the sliders

gc.set_threshold(ALLOCATIONS_A_COLLECTION)
# Both choices count only before JAX starts its threads.
share_one_heap()
# Otherwise a slider's small job queues behind long training chunks.
jax.config.update("jax_cpu_enable_async_dispatch", False)
