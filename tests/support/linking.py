"""Links through the plugin."""
import json
import re
import shutil

from support.oracle import dumped
from support.programs import WORDS_INPUTS, words_optimized
from support.tools import CLANG, PLUGIN, run

GNU_LINKERS = ["bfd", "gold"]
LTO_MAP_FLAGS = "-Wl,-plugin-opt=-basic-block-address-map,-plugin-opt=-pgo-analysis-map=all"


def advised_flags(result):
    """The flags that a link without a block map from LTO is told to add."""
    return re.search(r"given to the link: (.*br-prob)", result.stderr)[1].split()


def plugin(*options):
    return ",".join([f"-Wl,-plugin,{PLUGIN}", *(f"-plugin-opt={option}" for option in options)])


def link(directory, linker, *arguments, options=(), driver=CLANG, **keywords):
    """Links directory/app. The result also has the report's `verdict` and `findings`."""
    report = directory / "report.json"
    report.unlink(missing_ok=True)
    result = run(driver, f"-fuse-ld={linker}", arguments, plugin("report=report.json", *options),
                 "-o", "app", cwd=directory, **keywords)
    if report.exists():
        vars(result).update(json.loads(report.read_text()))
    return result


def link_silently(directory, linker, *arguments, verdict="pass", **keywords):
    """Links a sound build, and returns the dump of what was stored."""
    result = link(directory, linker, *arguments, **keywords)
    assert (result.stdout, result.stderr) == ("", "")
    file = dumped(directory / "app", "-f", "-t", "--inputs", "--call-graph")
    assert file["summary"]["source"] == "pgometa"
    judged = file["summary"]["status"] not in {"no-metadata", "instrumented", "untrained"}
    assert result.verdict == (verdict if judged else "unknown")
    return file


def alarms(result):
    """The report's warnings and errors, as (tag, input)."""
    return [(finding["tag"], finding["input"]) for finding in result.findings
            if finding["severity"] != "note"]


def statuses(file):
    return {entry["name"]: entry["status"] for entry in file["inputs"]
            if entry["status"] != "no-metadata"}


def copy_objects(source, directory):
    shutil.copytree(source, directory, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("app", ".complete"))


def words_in(directory, *flags):
    """Copies the optimised objects of "words" there, and returns what its link takes."""
    copy_objects(words_optimized(*flags), directory)
    return WORDS_INPUTS


def owners_by_map(path):
    """From the map of ld.bfd or gold, a function that gives the input at an address."""
    text = path.read_text()
    placed = text[re.search(r"^(Linker script and m|M)emory map", text, re.M).end():]
    sections = [(int(start, 16), int(size, 16), name) for start, size, name in re.findall(
        r"^ \.text\S*\s+0x(\w+)\s+0x(\w+) (\S+)", placed, re.M)]

    def owner(address):
        (name,) = [name for start, size, name in sections if start <= address < start + size]
        return name
    return owner
