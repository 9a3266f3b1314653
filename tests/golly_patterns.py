#!/usr/bin/env python3
"""Compare gridstep with bgolly on the patterns of the installed golly package, zipped ones too.

Each pattern whose box is under 2^28 cells must have bgolly's cells, position and rule name after
16 and after 100 steps, or, if its rule exists only as code inside Golly, be refused by name.
"""

import argparse
import collections
import concurrent.futures
import hashlib
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from cli import bgolly

BUILD = Path(__file__).resolve().parents[1] / "build"
STEPS = (16, 100)
LARGEST_AREA = 2**28
NOT_PATTERNS = (".lua", ".rule", ".ruel")
# Its table of 253 states makes a tree of 300 MiB, past the limit in docs/rules.md.
PAST_THE_LIMIT = "animated-pixel-art-sample.rle"
CODED_RULES = ("JvN29", "Nobili32", "Hutton32")


def unpack(archive, folder):
    """Put the members side by side, so that each pattern finds the archive's rule."""
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(archive) as members:
        for name in members.namelist():
            if not name.endswith("/") and not name.startswith("__MACOSX"):
                path = folder / Path(name).name
                path.write_bytes(members.read(name))
                yield path


def find_patterns(cache):
    """Yield each pattern's name and path."""
    root = bgolly.golly_folder() / "Patterns"
    for path in sorted(path for path in root.rglob("*") if path.is_file()):
        name = path.relative_to(root)
        if path.suffix == ".zip":
            found = [(name / member.name, member) for member in unpack(path, cache / path.stem)]
        else:
            found = [(name, path)]
        yield from (pair for pair in found if pair[1].suffix not in NOT_PATTERNS)


def remembered(cache, path, topic, work):
    """What `work` returns, kept by the file's contents."""
    file = cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:24]}-{topic}.json"
    if not file.exists():
        unfinished = file.with_suffix(f".{id(work)}")
        unfinished.write_text(json.dumps(work()))
        unfinished.replace(file)
    return json.loads(file.read_text())


def describe(path):
    pattern = bgolly.Pattern(path)
    return pattern.algorithm, pattern.area


def judge(path, options):
    """Return a verdict and, if it calls for one, its cause."""

    def gridstep(steps):
        command = [options.gridstep, "run", path, "--steps", steps, "--device", options.device]
        return subprocess.run([*map(str, command), "-o", "-"], capture_output=True, text=True)

    try:
        algorithm, area = remembered(options.cache, path, "box", lambda: describe(path))
    except bgolly.RefusedError as error:
        return "FAILED", f"bgolly cannot read it: {error}"
    if area >= LARGEST_AREA:
        return "with a box of 2^28 cells or more", ""
    if algorithm == "JvN":
        done = gridstep(STEPS[0])
        if done.returncode == 2 and any(f"{rule} is not" in done.stderr for rule in CODED_RULES):
            return "refused by name", ""
        return "FAILED", f"not refused by name: {done.stderr.strip()}"
    if area >= 2**options.below:
        return "left out by --below", ""
    for steps in STEPS:
        theirs = remembered(
            options.cache, path, steps, lambda n=steps: bgolly.Pattern(path).after(n)
        )
        done = gridstep(steps)
        if path.name == PAST_THE_LIMIT and "within the limit" in done.stderr:
            return "refused for the size of its rule table", done.stderr.strip()
        if done.returncode:
            return "FAILED", done.stderr.strip()
        ours = bgolly.state_of(done.stdout)
        if list(ours) != theirs:
            return "FAILED", f"ours is {list(ours)}, bgolly's {theirs} {done.stderr.strip()}"
    return "equal to bgolly", ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the patterns with one of these in the path")
    parser.add_argument("--gridstep", default=BUILD / "gridstep")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument(
        "--below", type=int, default=28, metavar="N", help="only boxes under 2^N cells"
    )
    parser.add_argument(
        "--cache", type=Path, default=BUILD / "golly-answers", help="keeps bgolly's answers"
    )
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    patterns = {
        name: path
        for name, path in find_patterns(options.cache)
        if not options.words or any(word in str(name) for word in options.words)
    }
    counts = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        verdicts = pool.map(lambda path: judge(path, options), patterns.values())
        for name, (verdict, cause) in zip(patterns, verdicts, strict=True):
            counts[verdict] += 1
            if cause:
                print(f"{name}: {cause}", flush=True)
    print(f"{len(patterns)} patterns")
    for verdict, count in counts.most_common():
        print(f"{count:5} {verdict}")
    return int("FAILED" in counts or not patterns)


if __name__ == "__main__":
    sys.exit(main())
