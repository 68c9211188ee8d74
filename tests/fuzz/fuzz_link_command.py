def seeds(directory):
    return [
        b"lld -flavor gnu 'a b.o' -lm -plugin=/lib/pgometa-ld.so -plugin-opt verbose -o app",
        b'ld -plugin LLVMgold.so -plugin-opt=O2 --pgometa-verbose "a\\"b.o" -oapp\r\n',
        b"\xef\xbb\xbfmold --plugin=a.so --plugin b.so --pgometa-linker=ld -plugin"]
