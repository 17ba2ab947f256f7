"""Models calls on a Cortex-A76: qemu says which instructions run, and llvm-mca how fast.

Usage: neon_cycles.py QEMU... PROGRAM [REGEX...], where the program is perf/traced.cpp.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

# The A76's core under its server name. LLVM's "cortex-a76" has only the A57's model.
MODEL = ["-mtriple=aarch64", "-mcpu=neoverse-n1"]
VECTOR = re.compile(r"\b(v\d+\.\d+[bhsd]|q\d+)\b")
# These count as a plain jump: llvm-mca gives a call 100 cycles, and has no model of an atomic.
JUMP = re.compile(r"(bl|blr|ret|svc)\b|swp|cas|ldadd|ldclr|ldset")

Block = tuple[int, ...]


def calls_in(trace: Iterable[bytes]) -> Iterator[list[Block]]:
    """The blocks of machine words that ran between each pair of marks."""
    blocks: dict[int, Block] = {}
    start = None
    ran: list[Block] | None = None
    for line in trace:
        if line.startswith(b"Trace"):
            if line.endswith(b"sylvite_trace_begin\n"):
                ran = []
            elif ran is None:
                continue
            elif line.endswith(b"sylvite_trace_end\n"):
                yield ran
                ran = None
            else:
                ran.append(blocks[int(line.split(b"/")[1], 16)])
        elif line.startswith(b"IN:"):
            start = None
        elif line.startswith(b"0x"):
            address, word = line.split()[:2]
            if start is None:
                start = int(address[:-1], 16)
                blocks[start] = ()
            blocks[start] += (int(word, 16),)


def llvm(tool: str, flags: list[str], lines: Iterable[str]) -> str:
    command = [f"{tool}-19", *flags]
    return subprocess.check_output(command, input="\n".join(lines), text=True)


def assembly_of(words: set[int]) -> dict[int, str]:
    listed = (" ".join(map(hex, word.to_bytes(4, "little"))) for word in words)
    text = llvm("llvm-mc", ["--disassemble", "-triple=aarch64", MODEL[1]], listed)
    lines = [line.strip() for line in text.splitlines() if line[:1] == "\t" and line[1] != "."]
    return {
        word: "b #0" if JUMP.match(line) else line for word, line in zip(words, lines, strict=True)
    }


def model(ran: list[Block]) -> tuple[int, float]:
    """A call's cycles, and the share of vector instructions in its hottest loops."""
    runs = Counter(ran)
    assembly = assembly_of({word for block in runs for word in block})
    flags = [*MODEL, "-iterations=1", "-all-views=false", "-summary-view"]
    report = llvm("llvm-mca", flags, (assembly[word] for block in ran for word in block))
    cycles = int(re.findall(r"Total Cycles: +(\d+)", report)[0])
    # The hottest are the fewest blocks that make up half of all that ran.
    total = sum(map(len, ran))
    hot = vectors = 0
    for block in sorted(runs, key=lambda block: -runs[block] * len(block)):
        hot += runs[block] * len(block)
        vectors += runs[block] * sum(bool(VECTOR.search(assembly[word])) for word in block)
        if 2 * hot >= total:
            break
    return cycles, vectors / hot


def main(qemu: str, *arguments: str) -> int:
    reader, writer = os.pipe()
    command = [qemu, "-d", "in_asm,exec,nochain", "-D", f"/dev/fd/{writer}", *arguments]
    program = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, pass_fds=[writer])
    os.close(writer)
    with open(reader, "rb") as trace:
        models = [model(ran) for ran in calls_in(trace)]
    titles = program.communicate()[0].splitlines()
    print(f"{'case':72} {'':7} {'cycles a pixel':>14} {'vector':>7} {'speedup':>8}")
    for title, (cycles, vector_share) in zip(titles, models, strict=False):
        case, who, pixels = title.split()
        if who == "ours":
            ours = cycles
        speedup = "" if who == "ours" else f"{cycles / ours:7.2f}x"
        print(f"{case:72} {who:7} {cycles / int(pixels):14.2f} {vector_share:7.0%} {speedup}")
    return program.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
