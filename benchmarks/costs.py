"""Measure speed against memory for its page and its lesson, since a hall cannot wait a minute or two."""

import json

from errorscape.experiments.fitting.costs import STEPS, measure_costs
from errorscape.experiments.study.files import labels
from errorscape.experiments.teaching.special_pictures import COSTS
from errorscape.server.small_networks import PAGE_ROOM

GOAL = 0.001


def main() -> None:
    *_, report = measure_costs(GOAL, PAGE_ROOM._replace(way_out=""))
    record = {**report, "goal": GOAL, "hardware": labels(STEPS)["hardware"]}
    COSTS.write_text(json.dumps(record, allow_nan=False) + "\n", "utf-8")
    print(f"Wrote {len(report['cells'])} measurements to {COSTS}")


if __name__ == "__main__":
    main()
