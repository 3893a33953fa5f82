"""Slider changes served a second, beside plain Streamlit, with several hands that never rest."""

import asyncio
from collections.abc import Awaitable, Callable
from random import Random
from time import perf_counter

from streamlit.proto.BackMsg_pb2 import BackMsg

from .classroom.phone import Phone
from .harness import serving, streamlit_run
from .slider import HERE, SIX

HANDS = 4
SECONDS = 8.0
ETAS = (0.0001, 0.0006)  # the ends of the peer's slider

Move = Callable[[float], Awaitable[object]]


async def our_slider(phone: Phone) -> Move:
    line = await phone.line()
    link = "surface=rosenbrock&steps=500" + "".join(f"&optimizer={spec}" for spec in SIX)
    opened = await line.ask("open", link=link)
    scene, frame = opened["scene"], opened["surface"]["domain"]
    held = (await line.ask("draw", scene=scene, frame=frame))["ground"]["key"]

    async def move(eta: float) -> None:
        scene["optimizers"][0]["settings"]["eta"] = eta
        assert f"eta={eta}" in (await line.ask("draw", scene=scene, frame=frame, held=held))["link"]

    return move


async def peers_slider(phone: Phone) -> Move:
    session, request = await phone.streamlit(), BackMsg()
    request.rerun_script.SetInParent()
    elements = [message.delta.new_element for message in await session.run_script(request)]
    (slider,) = (element.slider for element in elements if element.HasField("slider"))
    state = request.rerun_script.widget_states.widgets.add(id=slider.id)

    async def move(eta: float) -> None:
        state.double_array_value.data[:] = [eta]
        charts = (message.delta.new_element.plotly_chart for message in await session.run_script(request))
        assert any(f"{eta:.6f}" in chart.spec for chart in charts)

    return move


async def changes_a_second(url: str, slider_of: Callable[[Phone], Awaitable[Move]]) -> float:
    """No value comes twice, and each reply is checked to be for the value that was sent."""
    arriving, ready, chance = asyncio.Lock(), asyncio.Barrier(HANDS), Random(0)

    async def hand() -> float:
        async with Phone.at(url) as phone:
            async with arriving:
                move, moves = await slider_of(phone), 0
            await ready.wait()
            began = perf_counter()
            while perf_counter() - began < SECONDS:
                await move(chance.uniform(*ETAS))
                moves += 1
            return moves / (perf_counter() - began)

    return sum(await asyncio.gather(*(hand() for _ in range(HANDS))))


def main() -> None:
    with serving() as server:
        ours = asyncio.run(changes_a_second(server.url, our_slider))
    # From another folder, so that the peer runs with Streamlit's own settings and not with ours.
    with serving(streamlit_run(HERE / "plain_streamlit.py"), cwd=HERE) as server:
        peer = asyncio.run(changes_a_second(server.url, peers_slider))
    print(
        f"6 paths × 500 steps: Errorscape {ours:.0f} a second, plain Streamlit {peer:.1f}: {ours / peer:.0f}×"
    )


if __name__ == "__main__":
    main()
