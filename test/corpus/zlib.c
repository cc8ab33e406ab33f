// Deflate and inflate: tight loops with many live values, a large state machine.
// rounds: 60
// cflags: -I{gcc}/zlib
// with: {gcc}/zlib/adler32.c {gcc}/zlib/compress.c {gcc}/zlib/crc32.c {gcc}/zlib/deflate.c
// with: {gcc}/zlib/inffast.c {gcc}/zlib/inflate.c {gcc}/zlib/inftrees.c {gcc}/zlib/trees.c
// with: {gcc}/zlib/uncompr.c {gcc}/zlib/zutil.c
#include <zlib.h>

#include "bench.h"

static unsigned char text[1 << 16], packed[1 << 17], unpacked[1 << 16];

static void round_trip(void) {
    bench_prose((char *)text, sizeof text);
    for (int level = 1; level <= 6; level += 5) {
        uLongf packed_size = sizeof packed, size = sizeof unpacked;
        if (compress2(packed, &packed_size, text, sizeof text, level) != Z_OK)
            exit(1);
        if (uncompress(unpacked, &size, packed, packed_size) != Z_OK)
            exit(1);
        bench_mix(crc32(packed_size, unpacked, size));
    }
}

BENCH_MAIN(round_trip)
