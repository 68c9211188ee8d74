"""pgodump discriminators against llvm-symbolizer on every instruction of a JavaScript engine."""
from measure import measure, target
from support.discriminator_builds import BLOCKS, IMPROVED, duktape
from support.symbolizer import instruction_addresses, symbolizer_command
from support.tools import PGODUMP


def main():
    path = duktape(*IMPROVED, BLOCKS) / "duktape.so"
    addresses = [f"{address:#x}\n" for address in instruction_addresses(path)]
    ours = measure("pgodump discriminators", PGODUMP, "discriminators", path)
    peer = measure(f"llvm-symbolizer, {len(addresses)} addresses", symbolizer_command(path),
                   input="".join(addresses))
    target("times as fast as llvm-symbolizer", peer.seconds / ours.seconds, at_least=5)


if __name__ == "__main__":
    main()
