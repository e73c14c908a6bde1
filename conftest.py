"""Settings for every test, the notebooks' kernels included."""

import os

from hypothesis import settings

# A progress bar shows only on a slow machine, and nbval would count it as a changed output.
os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
