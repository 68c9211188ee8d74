from support.tools import run


def seeds(directory):
    names = ["a.o", "a name that is too long for a header.o"]
    for name in names:
        (directory / name).write_text(name)
    for kind in ["gnu", "bsd"]:
        run("llvm-ar-22", f"--format={kind}", "rcS", f"{kind}.a", names, cwd=directory)
    run("ar", "rcT", "thin.a", names, "gnu.a", cwd=directory)
    return sorted(directory.glob("*.a"))
