from support.shipping import make_tree
from support.tools import CLANG, run

GO_HEADER = b"\xff Go buildinf:\x08\x02" + bytes(16) + b"\x06go1.22"
GO_SETTINGS = b"path\tapp\nbuild\t-cover=true\nbuild\t-pgo=default.pgo\n"


def seeds(directory):
    make_tree(directory, {"a.c": b"int main(int n, char **v) { return n > 2 ? *v[1] : 0; }\n",
                          "go": GO_HEADER + bytes([len(GO_SETTINGS)]) + GO_SETTINGS})
    for name, command in {"lto": ["gcc", "-g", "-flto", "-fprofile-use"],
                          "one": ["gcc", "-gdwarf-4"], "two": ["gcc", "-gdwarf-4"],
                          "object": ["gcc", "-c", "-g", "-gz", "-frecord-gcc-switches"],
                          "clang": [CLANG, "-g", "-frecord-command-line"]}.items():
        run(command, "-w", "a.c", "-o", f"{name}.seed", cwd=directory)
    run("dwz", "-m", "shared", "one.seed", "two.seed", cwd=directory)
    run("llvm-bolt-22", "clang.seed", "-o", "bolt", cwd=directory)
    run("llvm-objcopy-22", "--only-keep-debug", "bolt", "bolt.seed", cwd=directory)
    run("objcopy", "--add-section", ".go.buildinfo=go", "object.seed", "go.seed", cwd=directory)
    return list(directory.glob("*.seed"))
