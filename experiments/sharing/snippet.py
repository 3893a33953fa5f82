"""A few lines of Python that run a scene again."""

from ..problems import obstacle
from ..scene import Scene
from ..table_points import find_table
from .scene_file import stated


def python_for(scene: Scene) -> str:
    """Every value goes through `repr`, so whatever a user typed stays a string."""
    arguments = stated(scene)
    obstacles = [obstacle(rule, scene.ground) for rule in scene.rules]
    specs = [
        f"# {spec!r} cannot run on this surface" if reason and not all(obstacles) else f"{spec!r},"
        for spec, reason in zip(arguments.pop("optimizers"), obstacles, strict=True)
    ]
    if scene.table is not None:
        arguments["table"] = find_table(scene.table).name
    lines = [
        "from errorscape import race",
        "",
        "result = race(",
        *(f"    {name}={value!r}," for name, value in arguments.items()),
        "    optimizers=[",
        *(f"        {spec}" for spec in specs),
        "    ],",
        ")",
        "print(result)",
        "result.figure()  # a notebook shows this; in a script, add .show()",
    ]
    return "\n".join(lines) + "\n"
