"""Measure speed against memory for the lesson that shows it, since a hall cannot wait a minute or two."""

import json

from errorscape.experiments.fitting.costs import STEPS, measure_costs
from errorscape.experiments.study.files import labels
from errorscape.server.small_networks import PAGE_ROOM
from errorscape.views.mount import STATIC

GOAL = 0.001
RECORD = STATIC / "lessons" / "costs.json"


def main() -> None:
    *_, report = measure_costs(GOAL, PAGE_ROOM._replace(way_out=""))
    record = {**report, "goal": GOAL, "hardware": labels(STEPS)["hardware"]}
    RECORD.write_text(json.dumps(record, allow_nan=False) + "\n", "utf-8")
    print(f"Wrote {len(report['cells'])} measurements to {RECORD}")


if __name__ == "__main__":
    main()
