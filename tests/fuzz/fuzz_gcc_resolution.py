def seeds(directory):
    return [
        b"2\nmain.o 2\n190 5f1c PREVAILING_DEF main\n195 5f1c RESOLVED_IR work\n"
        b"lib dir/libwork.a@0x8e 1\n190 77ab PREVAILING_DEF_IRONLY work\n",
        b"1\nodd@0xname.o 0"]
