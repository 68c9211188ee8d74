"""The block map as pgodump and as llvm-readobj-22 see it, brought to one shape."""
from support.elf import readobj
from support.tools import pgodump_json

FLAGS = {"return": "HasReturn", "tail_call": "HasTailCall", "eh_pad": "IsEHPad",
         "falls_through": "CanFallThrough", "indirect_branch": "HasIndirectBranch"}


def dumped(path, *options):
    (file,) = pgodump_json(path, *options)["files"]
    return file


def our_block(block, base):
    successors = block["successors"]
    return {
        "id": block["id"], "offset": int(block["address"], 16) - base, "size": block["size"],
        "flags": set(block["flags"]), "call_ends": block.get("call_ends", []),
        "hash": int(block.get("hash", "0"), 16), "frequency": block["frequency"],
        "post_link": block.get("post_link_count"),
        "successors": successors and [
            (edge["id"], round(edge["probability"] * 2**31), edge.get("post_link_count"))
            for edge in successors]}


def ours(path):
    functions = []
    for function in dumped(path, "--blocks")["functions"]:
        bases = [int(part["address"], 16) for part in function["ranges"]]
        block_bases = [base for base, part in zip(bases, function["ranges"])
                       for _ in range(part["block_count"])]
        functions.append({
            "name": function["name"], "bases": bases, "entry_count": function["entry_count"],
            "blocks": list(map(our_block, function["blocks"], block_bases))})
    return functions


def their_block(block, profile):
    successors = profile.get("Successors")
    return {
        "id": block["ID"], "offset": block["Offset"], "size": block["Size"],
        "flags": {flag for flag, key in FLAGS.items() if block[key]},
        "call_ends": block.get("Callsite End Offsets", []), "hash": block.get("Hash", 0),
        "frequency": profile.get("Frequency"), "post_link": profile.get("PostLink Frequency"),
        "successors": successors and [
            (edge["ID"], edge["Probability"], edge.get("PostLink Probability"))
            for edge in successors]}


def theirs(path):
    functions = []
    for entry in readobj(path, "--bb-addr-map")["BBAddrMap"]:
        function = entry["Function"]
        analyses = function.get("PGO analyses", {})
        blocks = [block for part in function["BB Ranges"] for block in part["BB Entries"]]
        profiles = analyses.get("PGO BB entries") or [{}] * len(blocks)
        functions.append({
            "name": None if function["Name"] == "<?>" else function["Name"],
            "bases": [part["Base Address"] for part in function["BB Ranges"]],
            "entry_count": analyses.get("FuncEntryCount"),
            "blocks": list(map(their_block, blocks, profiles))})
    return functions


def by_name(functions):
    """Each function without its addresses, to compare an object with a linked file."""
    return {function["name"]: (function["entry_count"], function["blocks"])
            for function in functions}
