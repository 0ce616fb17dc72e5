import os
import subprocess
import sys

PROGRAM = """
import equinox as eqx, jax, numpy as np
from tactic.networks.runtime import compiled, keep_compiled_programs
from tactic.progress import Stopwatch
from tactic.files import cache_folder

keep_compiled_programs()
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
sizes = []
for _ in range(2):
    x = np.ones(3, dtype="f4")
    assert compiled(eqx.filter_jit(lambda x: 2 * x), Stopwatch(), x)(x).tolist() == [2, 2, 2]
    [entry] = (cache_folder() / "jax").glob("*-cache")
    sizes.append(entry.stat().st_size)
    entry.write_bytes(entry.read_bytes()[:20])
    jax.clear_caches()
assert min(sizes) > 20, sizes
"""


def test_a_truncated_cache_entry_is_rebuilt_without_a_warning(tmp_path):
    environment = os.environ | {"TACTIC_CACHE_DIR": str(tmp_path)}
    environment.pop("JAX_COMPILATION_CACHE_DIR", None)
    run = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert (run.returncode, "compilation cache" in run.stderr) == (0, False), run.stderr
