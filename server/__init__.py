"""The live socket and what stands behind it."""

import jax

from .system import share_one_heap

# Both choices count only before JAX starts its threads.
share_one_heap()
# Otherwise a slider's small job queues behind long training chunks.
jax.config.update("jax_cpu_enable_async_dispatch", False)
