from tests.support.memory import each_fleet_proof_is_checked_once  # noqa: F401
