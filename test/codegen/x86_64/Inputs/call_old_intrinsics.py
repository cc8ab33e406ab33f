"""Prints a program that calls each retired intrinsic on the same data, and prints every result."""
import itertools
import random
import re

# A name, the result and the parameters. Braces list choices, and `#` marks an immediate.
SIGNATURES = """
ssse3.pabs.b.128 16i8 16i8; ssse3.pabs.w.128 8i16 8i16; ssse3.pabs.d.128 4i32 4i32
avx2.pabs.b 32i8 32i8; avx2.pabs.w 16i16 16i16; avx2.pabs.d 8i32 8i32
{sse2.p{add,sub}{s,us}.b,sse2.pcmp{eq,gt}.b,sse2.p{min,max}u.b,sse41.p{min,max}sb} 16i8 = =
{sse2.p{add,sub}{s,us}.w,sse2.pcmp{eq,gt}.w,sse2.p{min,max}s.w,sse41.p{min,max}uw} 8i16 = =
{sse2.pcmp{eq,gt}.d,sse41.p{min,max}{s,u}d} 4i32 = =
avx2.p{{add,sub}{s,us},cmp{eq,gt},{min,max}{s,u}}.b 32i8 = =
avx2.p{{add,sub}{s,us},cmp{eq,gt},{min,max}{s,u}}.w 16i16 = =
avx2.p{cmp{eq,gt},{min,max}{s,u}}.d 8i32 = =
sse.sqrt.{ps,ss} 4float =; sse2.sqrt.{pd,sd} 2double =; avx.sqrt.ps.256 8float =; avx.sqrt.pd.256 4double =
sse41.pmov{s,z}xbw 8i16 16i8; sse41.pmov{s,z}xbd 4i32 16i8; sse41.pmov{s,z}xbq 2i64 16i8
sse41.pmov{s,z}xwd 4i32 8i16; sse41.pmov{s,z}xwq 2i64 8i16; sse41.pmov{s,z}xdq 2i64 4i32
avx2.pmov{s,z}xbw 16i16 16i8; avx2.pmov{s,z}xbd 8i32 16i8; avx2.pmov{s,z}xbq 4i64 16i8
avx2.pmov{s,z}xwd 8i32 8i16; avx2.pmov{s,z}xwq 4i64 8i16; avx2.pmov{s,z}xdq 4i64 4i32
sse2.cvtdq2ps 4float 4i32; sse2.cvtdq2pd 2double 4i32; sse2.cvtps2pd 2double 4float
avx.cvtdq2.ps.256 8float 8i32; avx.cvtdq2.pd.256 4double 4i32; avx.cvt.ps2.pd.256 4double 4float
vcvtph2ps.128 4float 8i16; vcvtph2ps.256 8float 8i16
{sse2.pmulu.dq,sse41.pmuldq} 2i64 4i32 4i32; avx2.pmul{,u}.dq 4i64 8i32 8i32
sse.{add,sub,mul,div}.ss 4float = =; sse2.{add,sub,mul,div}.sd 2double = =; sse2.cvtss2sd 2double = 4float
sse.cvtsi2ss 4float = i32; sse.cvtsi642ss 4float = i64; sse2.cvtsi2sd 2double = i32; sse2.cvtsi642sd 2double = i64
{fma.vf{,n}m{add,sub}.{ps,ss},fma.vfmsubadd.ps,fma4.vfmadd.ss} 4float = = =
{fma.vf{,n}m{add,sub}.{pd,sd},fma.vfmsubadd.pd,fma4.vfmadd.sd} 2double = = =
fma.vf{{,n}m{add,sub},msubadd}.ps.256 8float = = =; fma.vf{{,n}m{add,sub},msubadd}.pd.256 4double = = =
sse41.blendps 4float = = #i32; sse41.blendpd 2double = = #i32; sse41.pblendw 8i16 = = #i32
avx.blend.ps.256 8float = = #i32; avx.blend.pd.256 4double = = #i32; avx2.pblendw 16i16 = = #i8
avx2.pblendd.128 4i32 = = #i8; avx2.pblendd.256 8i32 = = #i8; sse2.pshuf.d 4i32 = #i8; sse2.pshuf{l,h}.w 8i16 = #i8
avx.vpermil.ps 4float = #i8; avx.vpermil.ps.256 8float = #i8; avx.vpermil.pd 2double = #i8
avx.vpermil.pd.256 4double = #i8
avx.vextractf128.ps.256 4float 8float #i8; avx.vextractf128.pd.256 2double 4double #i8
avx.vextractf128.si.256 4i32 8i32 #i8; avx2.vextracti128 2i64 4i64 #i8
avx.vinsertf128.ps.256 8float = 4float #i8; avx.vinsertf128.pd.256 4double = 2double #i8
avx.vinsertf128.si.256 8i32 = 4i32 #i8; avx2.vinserti128 4i64 = 2i64 #i8
avx.vperm2f128.ps.256 8float = = #i8; avx.vperm2f128.pd.256 4double = = #i8
avx.vperm2f128.si.256 8i32 = = #i8; avx2.vperm2i128 4i64 = = #i8
sse2.ps{l,r}l.dq{,.bs} 2i64 = #i32; avx2.ps{l,r}l.dq{,.bs} 4i64 = #i32
avx2.pbroadcastb.128 16i8 =; avx2.pbroadcastw.128 8i16 =; avx2.pbroadcastd.128 4i32 =; avx2.pbroadcastq.128 2i64 =
avx2.pbroadcastb.256 32i8 16i8; avx2.pbroadcastw.256 16i16 8i16; avx2.pbroadcastd.256 8i32 4i32
avx2.pbroadcastq.256 4i64 2i64; avx2.vbroadcast.ss.ps 4float =; avx2.vbroadcast.ss.ps.256 8float 4float
avx2.vbroadcast.sd.pd.256 4double 2double
avx.vbroadcast.ss 4float ptr; avx.vbroadcast{.ss,f128.ps}.256 8float ptr; avx.vbroadcast{.sd,f128.pd}.256 4double ptr
avx2.{vbroadcasti128,movntdqa} 4i64 ptr; sse41.movntdqa 2i64 ptr
{sse.storeu.ps,sse4a.movnt.ss} void ptr 4float; {sse2.storeu.pd,sse4a.movnt.sd} void ptr 2double
sse2.storeu.dq void ptr 16i8; sse2.storel.dq void ptr 4i32; avx.storeu.dq.256 void ptr 32i8
avx.{storeu,movnt}.ps.256 void ptr 8float; avx.{storeu,movnt}.pd.256 void ptr 4double; avx.movnt.dq.256 void ptr 4i64
{addcarry,addcarryx,subborrow}.u32 i8 i8 i32 i32 ptr; {addcarry,addcarryx,subborrow}.u64 i8 i8 i64 i64 ptr
sse42.crc32.64.8 i64 = i8
"""
IMMEDIATES = [3, 8, 0x31, 0x9c, 0xe2]
generator = random.Random(1)


def expand(pattern):
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if not braces:
        return [pattern]
    choices = [pattern[:braces.start()] + choice + pattern[braces.end():] for choice in braces[1].split(",")]
    return sorted({name for choice in choices for name in expand(choice)})


def spell(kind):
    return re.sub(r"^(\d+)(.*)", r"<\1 x \2>", kind.lstrip("#"))


def scalar(kind):
    if kind in ("float", "double"):
        return f"{generator.randrange(1, 4000) / 16:e}"
    bits = int(kind[1:])
    return generator.choice([0, 5, -1 << bits - 1, generator.getrandbits(bits - 2), -generator.getrandbits(bits - 2)])


def value(kind, immediate):
    vector = re.match(r"(\d+)(.*)", kind)
    if vector:
        return "<" + ", ".join(f"{vector[2]} {scalar(vector[2])}" for _ in range(int(vector[1]))) + ">"
    return immediate if kind[0] == "#" else "@memory" if kind == "ptr" else scalar(kind)


def print_case(number, name, result, parameters, immediate):
    """The arguments are loaded, so that nothing is folded."""
    loads, arguments = [], []
    for i, kind in enumerate(parameters):
        given = value(kind, immediate)
        if kind != "ptr" and kind[0] != "#":
            print(f"@data{number}.{i} = global {spell(kind)} {given}")
            loads.append(f"  %a{i} = load {spell(kind)}, ptr @data{number}.{i}")
            given = f"%a{i}"
        arguments.append(f"{spell(kind)} {given}")
    call = f"call {spell(result)} @llvm.x86.{name}({', '.join(arguments)})"
    print(f'@name{number} = constant [{len(name) + 1} x i8] c"{name}\\00"')
    print(f"define void @case{number}() {{", *loads, sep="\n")
    print(f"  {call}" if result == "void" else f"  %r = {call}\n  store {spell(result)} %r, ptr @result")
    print(f"  call void @show(ptr @name{number})\n  ret void\n}}")


def main():
    numbers = itertools.count()
    for line in re.split(r"[;\n]", SIGNATURES.strip()):
        pattern, result, *parameters = line.split()
        parameters = [result if kind == "=" else kind for kind in parameters]
        for name in expand(pattern):
            print(f"declare {spell(result)} @llvm.x86.{name}({', '.join(map(spell, parameters))})")
            for immediate in IMMEDIATES if "#" in line else range(3 if result == "i8" else 1):
                print_case(next(numbers), name, result, parameters, immediate)
    print("@result = external global i8, align 32\n@memory = external global i8, align 32\ndeclare void @show(ptr)")
    print("define i32 @main() {", *(f"  call void @case{i}()" for i in range(next(numbers))), sep="\n")
    print("  ret i32 0\n}")


main()
