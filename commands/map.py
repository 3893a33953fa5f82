"""Map how an optimizer fares with every pair of settings, or from every start."""

import argparse

from ..errors import InputError
from . import race
from .output import print_json, print_notes


def add_options(parser: argparse.ArgumentParser) -> None:
    race.add_options(parser)
    parser.add_argument("--x", metavar="SETTING", help="such as eta; default: the rule's first two settings")
    parser.add_argument("--y", metavar="SETTING", help="such as gamma; --x alone gives a curve")
    parser.add_argument("--basins", action="store_true", help="map the starts in place of the settings")
    parser.add_argument("--frame", metavar="X0,X1,Y0,Y1", help="the starts to map; default: the domain")
    parser.add_argument(
        "--size", type=int, default=128, metavar="N", help="cells along each axis; default: 128"
    )


def run(options: argparse.Namespace) -> None:
    from ..experiments.mapping.maps import basin_map, settings_map
    from ..experiments.mapping.pictures import picture
    from ..experiments.race import notes_on, racers_in, scene_from

    if options.basins and (options.x or options.y):
        raise InputError("A basin map varies the start and no setting. Leave out --x and --y, or --basins.")
    if options.frame and not options.basins:
        raise InputError("--frame chooses the starts of a basin map. Add --basins, or leave it out.")
    shared = race.scene_options(options)
    scene = scene_from(optimizers=options.optimizer, **shared)
    labels = [label for label, _ in racers_in(scene, options.optimizer, is_saved=options.scene is not None)]
    maps = [
        basin_map(optimizer=label, frame=options.frame, size=options.size, **shared)
        if options.basins
        else settings_map(optimizer=label, x=options.x, y=options.y, size=options.size, **shared)
        for label in labels
    ]
    print_notes(notes_on(scene))
    if options.json:
        print_json(
            [{"optimizer": label, **drawn.as_dict()} for label, drawn in zip(labels, maps, strict=True)]
        )
    else:
        print("\n\n".join(f"{label}\n{picture(drawn)}" for label, drawn in zip(labels, maps, strict=True)))
