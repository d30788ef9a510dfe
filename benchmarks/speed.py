"""Wall time and peak memory of every command and API call, at the usual size and far above it.

    python benchmarks/speed.py [--only predict search ...]

Run it on a quiet machine. The tables that it reads are simulated.
"""

import argparse
import os
import random
import shlex
import statistics
import tempfile
import time
from pathlib import Path

from timing import measured

ROUTE = "'roll 80% > anneal 800C 1h'"
EVERY_ELEMENT = "Al,Co,Cr,Fe,Ni,Cu,Mn,Hf,Nb,Ta,Ti,Zr,V,Mo,W,C"
# (command, runs). The median is taken over the runs, and long jobs are not run again with a cache.
COMMANDS = [
    ("--help", 3),
    ("weigh CoCrNi --mass 30", 3),
    (f"predict CoCrNi --route {ROUTE}", 3),
    ("predict --input 1000.csv --output out.xlsx", 1),
    ("predict --input 100000.csv --output out.csv", 0),
    ("predict --input 1000000.csv --output out.csv", 0),
    ("search --min-yield 1500 --phase FCC", 3),
    ("search --min-yield 1500 --phase FCC --output out.html", 1),
    ("search --min-yield 1500 --min-elongation 50 --phase FCC", 1),
    ("search --elements Co,Cr,Ni", 1),
    (f"search --elements {EVERY_ELEMENT} --max-elements 16", 1),
    ("search --min-yield 1500 --phase FCC --effort 10", 0),
    (f"tune CoCrFeMnNi --route {ROUTE} --min-elongation 30", 3),
    (f"explain CoCrNi --route {ROUTE}", 1),
    ("train --data 10.csv --output model --force", 1),
    ("train --data 1000.csv --output model --force", 1),
    ("train --data 10000.csv --output model --force", 0),
    ("train --data 10000.csv --output model --force --from-scratch", 0),
    ("evaluate --data 10000.csv", 1),
    ("reproduce", 0),
]


def write_table(count):
    """A lab's file of distinct alloys, with results that follow the anneal loosely."""
    draw = random.Random(count)
    with Path(f"{count}.csv").open("w") as file:
        file.write("formula,route,yield_mpa,elongation_pct\n")
        for _ in range(count):
            symbols = draw.sample(["Co", "Cr", "Fe", "Mn", "Ni"], 4)
            formula = "".join(f"{symbol}{draw.uniform(1, 3):.2f}" for symbol in symbols)
            temp_c = draw.randrange(700, 1100, 10)
            route = (
                f"homogenize 1150C 24h > roll {draw.randrange(50, 95, 5)}% > anneal {temp_c}C 1h"
            )
            strength = (1400 - temp_c) * draw.uniform(0.6, 0.8)
            file.write(f"{formula},{route},{strength:.0f},{temp_c / draw.uniform(16, 20):.0f}\n")


def time_commands(commands):
    import_s = statistics.median(measured("-c", "import jax").wall_s for _ in range(5))
    print(f"A bare `import jax` takes {import_s:.2f} s.\n")
    print(
        "| command | first, s | × import | again, s | × import | peak GB |\n" + "| --- " * 6 + "|"
    )
    for command, runs in commands:
        words = shlex.split(command)
        for word in words:
            if word.removesuffix(".csv").isdigit() and word.endswith(".csv"):
                write_table(int(word.removesuffix(".csv")))
        first, again = [], []
        for _ in range(max(runs, 1)):
            with tempfile.TemporaryDirectory() as cache:
                for usages in (first, again) if runs else (first,):
                    usages.append(
                        measured("-m", "hea_design", *words, cache=cache, statuses=(0, 3))
                    )
        times = [statistics.median(u.wall_s for u in usages) for usages in (first, again) if usages]
        cells = [f"{t:.1f} | {t / import_s:.1f}" for t in times] + [" | "] * (2 - len(times))
        label = command.replace(EVERY_ELEMENT, "(all 16)").replace(ROUTE, "...")
        label = label.replace(" --force", "")
        print(f"| `{label}` | {' | '.join(cells)} | {first[0].peak_gb:.2f} |", flush=True)


def time_api():
    import hea_design as hd

    model = hd.Surrogate.load()
    for count in (30, 100_000):
        write_table(count)
    lab, many = hd.read_table("30.csv"), hd.read_table("100000.csv").alloys
    goal, alloy = hd.Goal(min_yield_mpa=1500, phase="FCC"), many[0]
    calls = {
        "`model.predict`, 1 alloy, as a data frame": lambda: model.predict(alloy).to_frame(),
        "`model.predict`, 100,000 alloys": lambda: model.predict(many),
        "the same, as a data frame": lambda: model.predict(many).to_frame(),
        "`hd.search`, the headline goal": lambda: hd.search(goal, model=model),
        "`hd.tune`": lambda: hd.tune(alloy, hd.Goal(min_elongation_pct=30), model=model),
        "`hd.explain`": lambda: hd.explain(alloy, model=model),
        "`hd.train`, 30 rows": lambda: hd.train(lab, model),
        "`hd.evaluate`, 30 rows": lambda: hd.evaluate(lab, model).summary,
    }
    print("\n| call, in this order | first, s | again, s |\n| --- | --- | --- |")
    for label, call in calls.items():
        times = []
        for _ in range(2):
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        print(f"| {label} | {times[0]:.2f} | {times[1]:.3f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", help="commands to time, and `api`")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        time_commands([c for c in COMMANDS if not only or c[0].split()[0] in only])
        if not only or "api" in only:
            time_api()
