"""Writes this module as Zig's own writer of bitcode would:

    @g = global i128 u0xffffffffffffffff
    define weak_odr void @f() nounwind { ret void }
"""
import contextlib
import sys

bits = []
widths = [2]  # of an abbreviation's number, in each open block
FIXED, ARRAY, BLOB = 1, 3, 5


def fixed(value, width):
    bits.extend(value >> i & 1 for i in range(width))


def varying(value, width):
    more = 1 << width - 1
    while value >= more:
        fixed(value % more + more, width)
        value //= more
    fixed(value, width)


def align():
    fixed(0, -len(bits) % 32)


@contextlib.contextmanager
def block(number):
    fixed(1, widths[-1])
    varying(number, 8)
    varying(4, 4)
    align()
    fixed(0, 32)
    start = len(bits)
    widths.append(4)
    yield
    fixed(0, widths.pop())
    align()
    bits[start - 32:start] = [(len(bits) - start) // 32 >> i & 1 for i in range(32)]


def record(code, *fields):
    fixed(3, 4)
    for number in (code, len(fields), *fields):
        varying(number, 6)


def abbreviation(code, *encodings):
    fixed(2, 4)
    varying(1 + len(encodings), 5)
    fixed(1, 1)
    varying(code, 8)
    for encoding in encodings:
        fixed(encoding << 1, 4)
        if encoding == FIXED:
            varying(8, 5)


fixed(0xdec04342, 32)
with block(8):
    record(1, 2)
    with block(10):
        record(3, 0, 0xffffffff, 0, 18)  # the attribute groups count from 0
    with block(9):
        record(2, 0)
    with block(17):
        abbreviation(26, ARRAY, FIXED, ARRAY, FIXED)  # malformed, and never used
        record(1, 4)
        record(2)
        record(21, 0, 0)
        record(7, 128)
        record(24)  # x86_amx, never used
    record(8, 0, 1, 1, 0, 0, 10, 1, *[0] * 12)  # @f, with the old code for weak_odr
    record(7, 1, 1, 2, 2, 3, 0, 0, 0)
    with block(11):
        record(1, 2)
        record(4, 3)  # the i128, as a 64-bit -1
    with block(12):
        record(1, 1)
        record(10)
with block(23):
    abbreviation(1, BLOB)
    fixed(4, 4)
    varying(2, 6)
    align()
    fixed(int.from_bytes(b"fg", "little"), 16)
    align()
sys.stdout.buffer.write(bytes(sum(bit << i for i, bit in enumerate(bits[k:k + 8])) for k in range(0, len(bits), 8)))
