"""How hot clang's inliner took each call to be, as the thresholds in its remarks show."""
import collections
import re

REMARK_FLAGS = ["-mllvm", "-inline-cost-full", "-Rpass=^inline$", "-Rpass-missed=^inline$",
                "-fno-caret-diagnostics"]
REMARK = re.compile(r":(\d+):(\d+): remark: '(\S+)' (?:not )?inlined into '(\S+)'.*threshold=(\d+)")
# After a #line directive, a remark's true position comes in a note.
MISPLACED = re.compile(r"^\S+(: remark: .*)\n.* original source location for (\S+)$", re.M)
HOT_THRESHOLD, COLD_THRESHOLD = 3000, 45


def class_of(threshold):
    if threshold >= HOT_THRESHOLD:
        return "hot"
    return "cold" if threshold <= COLD_THRESHOLD else "warm"


def compare(sites, remarks):
    """Counts the pairs (our class, the inliner's) of the calls that remarks speak of.

    A remark has no inline stack, so calls that it cannot tell apart are left out, unless they are
    of one class. So are calls before `unreachable`, whose threshold is 0 however hot they are.
    """
    theirs, ours = collections.defaultdict(set), collections.defaultdict(list)
    remarks = MISPLACED.sub(r"\2\1", remarks)
    for line, column, callee, caller, threshold in REMARK.findall(remarks):
        if int(threshold):
            theirs[caller, callee, int(line), int(column)].add(class_of(int(threshold)))
    for site in sites:
        if site["inline_stack"] and site["class"] != "unknown":
            key = site["caller"], site["callee"], site["line"], site["inline_stack"][0]["column"]
            ours[key].append("cold" if site["class"] == "unsampled" else site["class"])
    return collections.Counter((classes[0], *theirs[key]) for key, classes in ours.items()
                               if len(theirs[key]) == len(set(classes)) == 1)
