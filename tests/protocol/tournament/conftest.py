from tests.support.curve_cache import each_fleet_proof_is_checked_once  # noqa: F401
