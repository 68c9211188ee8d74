from support.profgen import calls_traced


def seeds(directory):
    return [*(calls_traced(kind) / "app.txt" for kind in ["plain", "cs", "preinlined"]),
            b"# note\nf:9:1\n 1.512: 4 g:4\n 1: vtables _ZTV1A:4 \n 2: 77:5\n  1: 5\n !Flat\n"]
