"""Fill the hall, let the lecture run, and sum it up."""

import asyncio
from random import Random
from time import perf_counter, process_time

import psutil

from ..harness import Server
from .explorers import Explorer, Mapper, Typist
from .phone import Phone, TurnedAway
from .recording import Pages, Visit
from .tally import Tally
from .trainee import Trainee

ARRIVALS_A_SECOND = 10
FULL_RETRY_SECONDS = 15.0
IDLE_DRAGS = 2

Kind = type[Explorer] | type[Trainee]

# Of every hundred students, in the order in which they come.
KINDS: dict[int, Kind] = {
    **dict.fromkeys(range(1, 100, 10), Trainee),
    **dict.fromkeys((4, 44, 84), Typist),
    **dict.fromkeys((7, 57), Mapper),
}


async def attend(
    url: str, kind: Kind, visit: Visit, chance: Random, tally: Tally, is_projector: bool = False
) -> None:
    """After an error the student loads the page afresh."""
    while True:
        try:
            async with Phone.at(url, is_projector) as phone:
                await _visit(phone, kind(phone, chance, tally), visit, tally)
        except Exception as error:
            tally.note_error(error)
            await asyncio.sleep(1)


async def _visit(phone: Phone, student: Explorer | Trainee, visit: Visit, tally: Tally) -> None:
    began = perf_counter()
    await phone.fetch(visit.first_files)
    await phone.open_page(visit.page)
    while True:
        try:
            await student.begin(visit.sockets)
            break
        except TurnedAway:
            tally.turned_away.add(phone.token)
            await asyncio.sleep(FULL_RETRY_SECONDS)
    tally.note("first picture", perf_counter() - began)
    await phone.fetch(visit.later_files)
    await student.carry_on()


async def _alone(url: str, visit: Visit) -> tuple[float, float]:
    """One student's p95 in milliseconds, and the megabytes of a first visit."""
    async with Phone.at(url) as phone:
        student = Explorer(phone, Random(0), tally := Tally())
        await phone.fetch(visit.first_files + visit.later_files)
        await student.begin(visit.sockets)
        for _ in range(IDLE_DRAGS):
            await student.drag()
        return tally.milliseconds("slider", 95), round(phone.downloaded / 1e6, 2)


def _megabytes(server: psutil.Process) -> int:
    return round(sum(process.memory_info().rss for process in [server, *server.children(True)]) / 1e6)


async def _watch_memory(server: psutil.Process, seconds: float) -> list[int]:
    end, sizes = perf_counter() + seconds, [_megabytes(server)]
    while (left := end - perf_counter()) > 0:
        await asyncio.sleep(min(left, 0.5))
        sizes.append(_megabytes(server))
    return sizes


async def lecture(
    server: Server, pages: Pages, students: int, seconds: float, seed: int = 0
) -> dict[str, float]:
    """The clock starts at the last arrival. Errors, memory and waits for a page or scene count throughout."""
    process, tally, projector = psutil.Process(server.process.pid), Tally(), Tally()
    idle_p95, download = await _alone(server.url, pages.explorer)

    async def student(number: int) -> None:
        await asyncio.sleep(number / ARRIVALS_A_SECOND)
        kind = KINDS.get(number % 100, Explorer)
        visit = pages.mnist if kind is Trainee else pages.explorer
        await attend(server.url, kind, visit, Random(f"{seed} {number}"), tally)

    lecturer = attend(server.url, Explorer, pages.explorer, Random(seed), projector, is_projector=True)
    tasks = list(map(asyncio.create_task, [lecturer, *map(student, range(students))]))
    arriving = await _watch_memory(process, students / ARRIVALS_A_SECOND)
    arrival_p95 = tally.milliseconds("slider", 95)
    tally.seconds["slider"].clear()
    tally.steps.clear()
    began, own_cpu, server_cpu = perf_counter(), process_time(), sum(process.cpu_times()[:2])
    sizes = await _watch_memory(process, seconds)
    seconds = perf_counter() - began
    own_cpu, server_cpu = process_time() - own_cpu, sum(process.cpu_times()[:2]) - server_cpu
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)

    trainees = sum(KINDS.get(number % 100) is Trainee for number in range(students))
    steps = [steps for trainee, steps in tally.steps.items() if trainee not in tally.queued]
    # One that never got as far as a first report took no steps.
    slowest = min(steps, default=0) if len(tally.steps) >= trainees or tally.turned_away else 0
    return {
        "students": students,
        "seconds": round(seconds, 1),
        "errors": tally.errors + projector.errors,
        "served": len(tally.seconds["first picture"]),
        "turned_away": len(tally.turned_away),
        "slider_replies": len(tally.seconds["slider"]),
        "slider_p50_ms": tally.milliseconds("slider", 50),
        "slider_p95_ms": tally.milliseconds("slider", 95),
        "slider_p99_ms": tally.milliseconds("slider", 99),
        "idle_slider_p95_ms": idle_p95,
        "arrival_slider_p95_ms": arrival_p95,
        "projector_slider_p95_ms": projector.milliseconds("slider", 95),
        "first_picture_p50_ms": tally.milliseconds("first picture", 50),
        "first_picture_p95_ms": tally.milliseconds("first picture", 95),
        "first_visit_mb": download,
        "second_visit_mb": round(pages.explorer.second_visit_bytes / 1e6, 3),
        "scene_changes": len(tally.seconds["scene"]),
        "scene_p50_ms": tally.milliseconds("scene", 50),
        "scene_p95_ms": tally.milliseconds("scene", 95),
        "formulas": len(tally.seconds["formula"]),
        "formula_p50_ms": tally.milliseconds("formula", 50),
        "maps": len(tally.seconds["map"]),
        "map_p50_ms": tally.milliseconds("map", 50),
        "trainers": len(tally.steps),
        "trainers_queued": len(tally.queued),
        "slowest_trainer_steps": slowest,
        "slowest_trainer_steps_a_minute": round(60 * slowest / seconds),
        "longest_trainer_standstill_ms": round(1000 * tally.longest_standstill),
        "start_rss_mb": sizes[0],
        "halfway_rss_mb": sizes[len(sizes) // 2],
        "end_rss_mb": sizes[-1],
        "peak_rss_mb": max(arriving + sizes),
        "server_cores": round(server_cpu / seconds, 2),
        "student_cores": round(own_cpu / seconds, 2),
    }
