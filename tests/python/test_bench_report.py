import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "bench_report.py"
HEADER = "family,case,threads,ours_ns,peer,peer_ns,limit_ns\n"


def report(folder, command, first, second, encoding="utf-8"):
    (folder / "a.csv").write_bytes(first.encode())
    (folder / "b.csv").write_bytes(second.encode(encoding))
    target = "b.csv" if command == "compare" else "chart.svg"
    done = subprocess.run(
        [sys.executable, SCRIPT, command, "a.csv", target],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    return " ".join((done.stdout + done.stderr).split())


def test_compare_reads_a_spreadsheets_file(tmp_path):
    saved = (
        "\ufeff" + HEADER.upper().replace("\n", "\r\n") + "\r\nstats,sum/u8,1,50,,,20\r\n,,,,,,\r\n"
    )
    assert "sum/u8 1 2.00x 4.00x" in report(
        tmp_path, "compare", HEADER + "stats,sum/u8,1,100,,,10\n", saved
    )


@pytest.mark.parametrize(
    "saved, encoding",
    [
        (HEADER.replace(",", ";") + "stats;sum/u8;1;5,00E+01;;;20,0\n", "utf-8"),
        (HEADER.replace(",", "\t") + "stats\tsum/u8\t1\t50\t\t\t20\r\n", "utf-16"),
        (HEADER[:-1] + ',note\nstats,sum/u8,1,50,,,20,"caf\xe9, again"\n', "cp1252"),
        (",limit_ns,case,family,threads,ours_ns,peer,peer_ns\r7,20,sum/u8,stats,1,50\r", "utf-8"),
    ],
)
def test_compare_reads_any_delimiter_and_order_of_columns(tmp_path, saved, encoding):
    old = HEADER + "stats,sum/u8,1,100,,,10\n"
    assert "sum/u8 1 2.00x 4.00x" in report(tmp_path, "compare", old, saved, encoding)


@pytest.mark.parametrize(
    "text, words",
    [
        (HEADER + "stats,sum,1,nan,,,1\n", "a.csv:2: ours_ns is nan"),
        (HEADER + "stats,sum,1,1,opencv,inf,1\n", "a.csv:2: peer_ns is inf"),
        (HEADER + "\nstats,sum,1,1,,,0\n", "a.csv:3: limit_ns is 0"),
        (HEADER + 'stats,sum,1,"1,234",,,1\n', "thousands or a fraction"),
        (HEADER.replace(",", ";") + "stats;sum;1;1.234;;;1\n", "thousands or a fraction"),
        (HEADER.replace("ours_ns", "time"), "does not name the columns ours_ns"),
        ("ours_ns," + HEADER, "two columns called ours_ns"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, words):
    assert words in report(tmp_path, "chart", text, "")


def test_a_bad_row_is_named(tmp_path):
    assert "a.csv:2: could not convert" in report(
        tmp_path, "compare", HEADER + "stats,sum,1,fast,,,1\n", HEADER
    )


def test_chart_takes_the_fastest_peer(tmp_path):
    rows = "convolve,c,1,100,opencv,900,50\nconvolve,c,1,100,ipp,125,50\n"
    report(tmp_path, "chart", HEADER + rows, "")
    assert "1.25x" in (tmp_path / "chart.svg").read_text()


def test_chart_does_not_count_reference_code_as_a_peer(tmp_path):
    rows = "pool,a,1,100,onednn_ref,10000,50\npool,b,1,100,onednn,150,50\n"
    report(tmp_path, "chart", HEADER + rows, "")
    assert "1.50x" in (tmp_path / "chart.svg").read_text()
