def seeds(directory):
    return [
        b"ccache clang-22 -flto=thin -fuse-ld=lld 'a b.o' -lm -Wl,-Map,x,-M -Xlinker --cref -o app",
        b'ld -plugin LLVMgold.so -plugin-opt=obj-path=x --pgometa-verbose "a\\"b.o" -oapp\r\n',
        b"\xef\xbb\xbfmold -run cc -x c - -wrapper pgometa-link --ld-path=ld.lld -- a.c"]
