from hypothesis import HealthCheck, settings

from synoptic.threads import use_one_blas_thread

use_one_blas_thread()
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")
