"""A small program whose functions differ widely in weight, built through pgometa-cc."""
import json
import shutil

from support.cache import cached
from support.tools import BUILD, CLANG, PROGRAMS, pgodump_json, run

WRAPPER = BUILD / "bin/pgometa-cc"
TRAINED = ["main", "heavy", "light", "idle"]
# The compiler, its flag for training and its flags for using the profile.
KINDS = {
    "ir": (CLANG, "-fprofile-generate", ["-fprofile-use=app.profdata"]),
    "front-end": (CLANG, "-fprofile-instr-generate", ["-fprofile-instr-use=app.profdata"]),
    "gcov": ("gcc", "-fprofile-generate", ["-fprofile-use", "-Wno-coverage-mismatch"]),
}


def objects(names=TRAINED):
    return [f"{name}.o" for name in names]


@cached("weighed")
def trained(directory, kind, *arguments):
    compiler, generate, _ = KINDS[kind]
    shutil.copytree(PROGRAMS / "weighed", directory, dirs_exist_ok=True)
    run(compiler, "-O2", "-fPIC", generate, "-c", [f"{name}.c" for name in TRAINED], cwd=directory)
    run(compiler, generate, objects(), "-o", "trainer", cwd=directory)
    run(directory / "trainer", arguments, cwd=directory, env={"LLVM_PROFILE_FILE": "app.profraw"})
    if compiler == CLANG:
        run("llvm-profdata-22", "merge", "app.profraw", "-o", "app.profdata", cwd=directory)


class Build:
    """The optimised build, in a directory of its own."""

    def __init__(self, directory, kind, *flags, training=()):
        self.directory, self.flags = directory, ["-O2", "-fPIC", "-w", *flags]
        self.compiler, self.generate, self.use = KINDS[kind]
        shutil.copytree(trained(kind, *training), directory, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("*.o", "trainer"))
        self.compile(TRAINED)

    def run(self, *command, **options):
        return run(command, cwd=self.directory, **options)

    def compile(self, names, *flags, use=None):
        self.run(WRAPPER, self.compiler, self.flags, self.use if use is None else use, flags, "-c",
                 [f"{name}.c" for name in names])

    def link(self, *arguments, options=(), status=0):
        """Links "app". The result has the report's `verdict` and `findings`, and `alarms`: the
        (tag, input) of the warnings and errors."""
        result = self.run(WRAPPER, "--report=report.json", options, self.compiler, self.flags,
                          arguments or objects(), "-o", "app", status=status)
        vars(result).update(json.loads((self.directory / "report.json").read_text()))
        result.alarms = [(finding["tag"], finding["input"]) for finding in result.findings
                         if finding["severity"] != "note"]
        result.notes = [(finding["tag"], finding["input"]) for finding in result.findings
                        if finding["severity"] == "note"]
        return result

    def dump(self, *views, name="app"):
        return pgodump_json(views, self.directory / name)["files"][0]

    def statuses(self):
        return {entry["name"]: entry["status"] for entry in self.dump("--inputs")["inputs"]}
