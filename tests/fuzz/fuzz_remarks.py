from support.remark_builds import inlining_optimized


def seeds(directory):
    """Each remark alone, which mutates quickly, and the inliners' remarks of each file together."""
    found = []
    for path in inlining_optimized("-flto=thin").rglob("*.yaml"):
        remarks = [text + b"\n...\n" for text in path.read_bytes().split(b"\n...\n")[:-1]]
        found += [*remarks, b"".join(text for text in remarks if b"inline\n" in text)]
    return found
