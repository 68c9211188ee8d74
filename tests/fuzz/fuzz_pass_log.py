from support.tools import run
from support.traced import compile_command, profile_of


def seeds(directory):
    log = run(compile_command("coin.c"), f"-fprofile-use={profile_of('coin.c')}", "-c",
              "-mllvm", "-opt-bisect-limit=30", cwd=directory).stderr
    return [("a warning\n" + "".join(log.splitlines(True)[:60])).encode()]
