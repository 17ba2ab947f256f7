"""Draws a benchmark run's CSV file, or compares two."""

import argparse
import csv
from collections import defaultdict
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import geometric_mean

COLUMNS = ["family", "case", "threads", "ours_ns", "peer", "peer_ns", "limit_ns"]
REFERENCE_PEER = "onednn_ref"  # Plain reference code is no rival, so no mean counts it.


@dataclass
class Timing:
    family: str
    ours: float
    peer: float | None  # The fastest.
    limit: float


def read_run(path: Path) -> dict[tuple[str, int], Timing]:
    """By case and thread count."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [(n, row) for n, row in enumerate(csv.reader(file), 1) if "".join(row).strip()]
    if not rows or [name.strip().lower() for name in rows[0][1]] != COLUMNS:
        raise ValueError(f"{path} does not start with the line {','.join(COLUMNS)}")
    run: dict[tuple[str, int], Timing] = {}
    for number, row in rows[1:]:
        try:
            family, case, threads, ours, rival, peer, limit = (cell.strip() for cell in row)
            key = case, int(threads)
            if rival.lower() == REFERENCE_PEER:
                peer = ""
            timing = Timing(family, float(ours), float(peer) if peer else None, float(limit))
            if min(timing.ours, timing.limit, 1 if timing.peer is None else timing.peer) <= 0:
                raise ValueError("a time must be over 0")
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from None
        if key not in run or (timing.peer or inf) < (run[key].peer or inf):
            run[key] = timing
    if not run:
        raise ValueError(f"{path} has no rows")
    return run


def compare(old_path: Path, new_path: Path) -> None:
    old, new = read_run(old_path), read_run(new_path)
    shared = [key for key in new if key in old]
    if not shared:
        raise ValueError("the two runs have no case in common")
    print(f"{'new speed over old':66} {'threads':>7} {'in time':>8} {'by limit':>8}")
    by_family = defaultdict(list)
    for key in sorted(shared, key=lambda key: old[key].ours / new[key].ours):
        speedup = old[key].ours / new[key].ours
        steady = speedup * new[key].limit / old[key].limit  # What a busier machine does not change.
        by_family[new[key].family, key[1]].append((speedup, steady))
        if not 0.9 < speedup < 1 / 0.9:
            print(f"{key[0]:66} {key[1]:7} {speedup:7.2f}x {steady:7.2f}x")
    print("\ngeometric means")
    for (family, threads), pairs in sorted(by_family.items()):
        speedup, steady = (geometric_mean(column) for column in zip(*pairs, strict=True))
        print(f"{f'{family}, {len(pairs)} cases':66} {threads:7} {speedup:7.2f}x {steady:7.2f}x")
    print(f"{len(old) - len(shared)} rows are only old, and {len(new) - len(shared)} only new")


def chart(run_path: Path, out: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    run = read_run(run_path)
    families = list(dict.fromkeys(timing.family for timing in run.values()))
    counts = sorted({threads for _, threads in run})
    figure = Figure(figsize=(9, 1.3 + 0.45 * len(families)), layout="constrained")
    by_peer, by_limit = figure.subplots(1, 2, sharey=True)
    height = 0.8 / len(counts)
    for i, threads in enumerate(counts):
        speedups, shares = [], []
        for family in families:
            group = [t for (_, n), t in run.items() if n == threads and t.family == family]
            ratios = [t.peer / t.ours for t in group if t.peer]
            speedups.append(geometric_mean(ratios) if ratios else 0)
            shares.append(
                100 * geometric_mean(min(t.limit / t.ours, 1) for t in group) if group else 0
            )
        places = [row + (i + 0.5) * height - 0.4 for row in range(len(families))]
        label = {0: "GPU", 1: "1 thread"}.get(threads, f"{threads} threads")
        labels = [f"{speedup:.2f}x" if speedup else "no peer" for speedup in speedups]
        by_peer.bar_label(
            by_peer.barh(places, speedups, height, label=label), labels, padding=2, size=8
        )
        by_limit.bar_label(by_limit.barh(places, shares, height), fmt="%.0f%%", padding=2, size=8)
    by_peer.set(
        title="Speed over the fastest peer", yticks=range(len(families)), yticklabels=families
    )
    by_peer.axvline(1, color="black", linewidth=0.8)
    by_peer.margins(x=0.15)
    by_peer.invert_yaxis()
    by_limit.set(title="Share of the streaming limit", xlim=(0, 110))
    figure.legend(
        loc="outside lower center", ncols=len(counts), title="Geometric means", frameon=False
    )
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev", description=__doc__)
    parser.add_argument("command", choices=["chart", "compare"])
    parser.add_argument("first", type=Path, help="the run to draw, or the old run")
    parser.add_argument("second", type=Path, help="the picture to write, or the new run")
    arguments = parser.parse_args()
    try:
        (chart if arguments.command == "chart" else compare)(arguments.first, arguments.second)
    except (OSError, ValueError) as error:
        parser.exit(2, f"{arguments.command}: {error}\n")


if __name__ == "__main__":
    main()
