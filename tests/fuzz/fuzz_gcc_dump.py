from support.gcc import GCC, copy_training, words_trained
from support.tools import run


def seeds(directory):
    copy_training(words_trained(GCC), directory)
    run(GCC, "-O2", "-fprofile-use", "-fdump-ipa-profile=dump", "-c", "hash.c", cwd=directory)
    return [directory / "dump", rb"'-O2' '-fprofile-use=it'\''s' '-B' 'a b/' '-fno-lto'"]
