"""Loading, flattening and writing a sample profile, beside llvm-profdata."""
from measure import measure, target
from support.cache import cached
from support.samples import Generator
from support.tools import PGODUMP, run

CONTEXTS = 100_000
FLATTEN = ["--sample", "--text", "--convert-sample-profile-layout=flat", "-o", "-"]


@cached()
def many_contexts(directory, count):
    """Holds one probe-based profile of 6,000 functions, as "text" and as "binary"."""
    generator = Generator(seed=1, names=6000, probes=True, lines=12)
    (directory / "text").write_text(generator.contexts(count))
    run("llvm-profdata-22", "merge", "--sample", "text", "-o", "binary", cwd=directory)


def ours(profile):
    return [PGODUMP, "samples", "--flatten", "--format=llvm", profile]


for form in ["text", "binary"]:
    profile, larger = many_contexts(CONTEXTS) / form, many_contexts(10 * CONTEXTS) / form
    peer = ["llvm-profdata-22", "merge", FLATTEN, profile]
    assert run(ours(profile)).stdout == run(peer).stdout
    print(f"{CONTEXTS:,} contexts as {form}, {profile.stat().st_size / 1e6:.0f} MB")
    theirs = measure("llvm-profdata-22", peer)
    cost = measure("pgodump", ours(profile))
    larger_cost = measure("pgodump, ten times the contexts", ours(larger))
    target("speed-up", theirs.seconds / cost.seconds, at_least=10)
    target("share of the memory", cost.megabytes / theirs.megabytes, at_most=0.25)
    target("time for ten times the contexts", larger_cost.seconds / cost.seconds, at_most=13)
