"""Draws a benchmark run's CSV file, or compares two."""

import argparse
import codecs
import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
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


def read_rows(path: Path) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each row's line, cells by column, and delimiter, however a spreadsheet saved them."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    missing = COLUMNS
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
        header = [name.lower() for name in next(rows, [])]
        missing = min(missing, [name for name in COLUMNS if name not in header], key=len)
        if missing:
            continue
        if repeated := [name for name in COLUMNS if header.count(name) > 1]:
            raise ValueError(f"{path} has two columns called {repeated[0]}")
        for row in rows:
            yield reader.line_num, defaultdict(str, zip(header, row, strict=False)), delimiter
        return
    raise ValueError(f"the first line of {path} does not name the columns {', '.join(missing)}")


def time_in(cells: dict[str, str], column: str, delimiter: str) -> float:
    text = cells[column]
    # Spreadsheets use semicolons where the decimal mark is a comma, and points group thousands.
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}" if delimiter == ";" else r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{column} is {text}, which could be thousands or a fraction")
    time = float(text.replace(",", ".", 1) if text.count(",") == 1 else text)
    if not 0 < time < inf:
        raise ValueError(f"{column} is {text}; a time must be a number over 0")
    return time


def read_run(path: Path) -> dict[tuple[str, int], Timing]:
    """By case and thread count."""
    run: dict[tuple[str, int], Timing] = {}
    for line, cells, delimiter in read_rows(path):
        try:
            key = cells["case"], int(cells["threads"])
            ours, limit = (time_in(cells, name, delimiter) for name in ("ours_ns", "limit_ns"))
            peer = time_in(cells, "peer_ns", delimiter) if cells["peer_ns"] else None
        except ValueError as error:
            raise ValueError(f"{path}:{line}: {error}") from None
        is_rival = cells["peer"].lower() != REFERENCE_PEER
        timing = Timing(cells["family"], ours, peer if is_rival else None, limit)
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
    except (OSError, ValueError, csv.Error) as error:
        parser.exit(2, f"{arguments.command}: {error}\n")


if __name__ == "__main__":
    main()
