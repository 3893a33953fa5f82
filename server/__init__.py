"""The live socket and what stands behind it."""

import jax

# Otherwise a slider's small job queues behind long training chunks. It counts only before JAX's first use.
jax.config.update("jax_cpu_enable_async_dispatch", False)
