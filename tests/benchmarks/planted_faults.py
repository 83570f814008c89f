"""How many planted faults one default run finds: `python -m tests.benchmarks.planted_faults`."""

from tests.testing.test_planted_faults import FAULTS, is_found

if __name__ == "__main__":
    for seed in range(3):
        missed = [fault for fault in FAULTS if not is_found(fault, seed)]
        print(f"seed {seed}: {len(FAULTS) - len(missed)} of {len(FAULTS)} found; missed: {missed}", flush=True)
