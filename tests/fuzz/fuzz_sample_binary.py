from support.profgen import calls_traced
from support.tools import run


def seeds(directory):
    files = [calls_traced(kind) / "app.prof" for kind in ["fs", "cs", "preinlined"]]
    for flag in ["--binary", "--use-md5", "--compress-all-sections", "--split-layout",
                 "--extbinary-write-vtable-type-prof"]:
        files.append(directory / flag.lstrip("-"))
        run("llvm-profdata-22", "merge", "--sample", flag, calls_traced("plain") / "app.txt", "-o",
            files[-1])
    return files
