"""One freestanding program with awkward control flow, built for every target."""
from support.cache import cached
from support.programs import train
from support.tools import CLANG, PROGRAMS, run

FLOW = PROGRAMS / "flow.c"
FLOW_FUNCTIONS = {"classify", "tangle", "forward", "checksum", "give_up", "main"}
# GNU ld cannot link compact relocations.
CREL_FLAGS = ["-Wa,--crel,--allow-experimental-crel", "-fuse-ld=lld"]

# Each triple, and the name that objdump gives its format.
TARGETS = {
    "x86_64-linux-gnu": "elf64-x86-64",
    "x86_64-linux-gnux32": "elf32-x86-64",
    "i686-linux-gnu": "elf32-i386",
    "aarch64-linux-gnu": "elf64-littleaarch64",
    "aarch64_be-linux-gnu": "elf64-bigaarch64",
    "armv7-linux-gnueabihf": "elf32-littlearm",
    "armebv7-linux-gnueabihf": "elf32-bigarm",
    "thumbv7-linux-gnueabihf": "elf32-littlearm",
    "riscv32-linux-gnu": "elf32-littleriscv",
    "riscv64-linux-gnu": "elf64-littleriscv",
    "powerpc64-linux-gnu": "elf64-powerpc",
    "powerpc64-linux-musl": "elf64-powerpc",
    "powerpc64le-linux-gnu": "elf64-powerpcle",
    "s390x-linux-gnu": "elf64-s390",
    "loongarch64-linux-gnu": "elf64-loongarch",
    "mips-linux-gnu": "elf32-tradbigmips",
    "mips64el-linux-gnuabi64": "elf64-tradlittlemips",
}
# lld links only the second version of the PowerPC64 ABI.
OBJECTS_ONLY = {"powerpc64-linux-gnu"}


@cached("flow.c")
def flow_trained(directory):
    # A front-end profile fits every target; an IR-level one depends on early optimisation.
    run(CLANG, "-O2", "-fprofile-instr-generate", FLOW, "-o", "app", cwd=directory)
    train(directory, "./app")


def flow_flags():
    return ["-O2", "-ffreestanding", f"-fprofile-instr-use={flow_trained()}/train.profdata",
            "-Xclang", "-fbasic-block-address-map", "-mllvm", "-pgo-analysis-map=all"]


@cached("flow.c")
def cross_built(directory, triple):
    """Holds flow.o and, linked without relaxation so that its blocks are the same, "flow"."""
    run(CLANG, f"--target={triple}", flow_flags(), "-c", FLOW, cwd=directory)
    if triple not in OBJECTS_ONLY:
        run("ld.lld-22", "--no-relax", "--entry=main", "flow.o", "-o", "flow", cwd=directory)
