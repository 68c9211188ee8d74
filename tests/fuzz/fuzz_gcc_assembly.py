from support.gcc import CROSS_GXX, GXX, copy_training, shapes_trained
from support.tools import run


def seeds(directory):
    texts = []
    for compiler, flags in [(GXX, []), (GXX, ["-masm=intel", "-fno-plt"]), (CROSS_GXX, [])]:
        copy_training(shapes_trained(compiler), directory)
        text = run(compiler, "-O2", "-fprofile-use", flags, "-dA", "-S", "shapes.cc", "-o", "-",
                   cwd=directory, text=False).stdout
        texts += [text[:len(text) // 3], text]
    lto = run(GXX, "-flto", "-dA", "-S", "-xc", "-", "-o", "-", input=b"", text=False).stdout
    return [*texts, lto]
