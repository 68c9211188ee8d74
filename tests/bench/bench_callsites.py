"""How often a call's class is the one that clang's inliner gives it, on the Duktape interpreter."""
from measure import measure
from support import duktape, inliner, profgen
from support.cache import cached
from support.tools import CLANG, MAP_FLAGS, PGODUMP, PROGRAMS, pgodump_json, run


@cached("script")
def duktape_sampled(directory, kind):
    """Holds "app", its app.prof, "rebuilt" with that profile, and the rebuild's "remarks"."""
    build = [CLANG, duktape.FLAGS, profgen.FLAGS, profgen.KIND_FLAGS[kind], duktape.SOURCES,
             "-no-pie", "-lm"]
    run(build, "-o", "app", cwd=directory)
    with open(PROGRAMS / "script/brief.js") as script:
        profgen.generate(directory, kind, script)
    (directory / "remarks").write_text(
        run(build, "-fprofile-sample-use=app.prof", MAP_FLAGS, inliner.REMARK_FLAGS, "-o",
            "rebuilt", cwd=directory).stderr)


def report(label, sites, remarks):
    pairs = inliner.compare(sites, remarks)
    same = sum(count for (ours, theirs), count in pairs.items() if ours == theirs)
    print(f"{label}: {same} of {pairs.total()} calls agree ({same / pairs.total():.1%})")
    print("   ", ", ".join(f"{'/'.join(pair)} {count}" for pair, count in sorted(pairs.items())))


print("Pairs are our class/the inliner's. Only calls in functions that have samples count.")
for kind in ["plain", "probes"]:
    directory = duktape_sampled(kind)
    for binary in ["app", "rebuilt"]:
        command = ["callsites", f"--samples={directory / 'app.prof'}", directory / binary]
        sites = [site for site in pgodump_json(command)["call_sites"]
                 if site["basis"] != "symbol-list"]
        report(f"{kind} profile, {binary}", sites, (directory / "remarks").read_text())
    measure("pgodump callsites", PGODUMP, command)
