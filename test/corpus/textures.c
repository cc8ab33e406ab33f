// Noise, block compression, rectangle packing and printf: small fixed loops, integers with floats.
// rounds: 60
#include "bench.h"

#define STB_DXT_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_perlin.h>
#include <stb/stb_rect_pack.h>
#include <stb/stb_sprintf.h>

enum { BLOCK_COUNT = 400, RECTANGLE_COUNT = 300, ATLAS_SIZE = 512 };

static void compress_noise(void) {
    for (int block = 0; block < BLOCK_COUNT; block++) {
        unsigned char pixels[64], packed[16];
        for (int at = 0; at < 64; at++) {
            float noise = stb_perlin_noise3((float)(block + at) / 9, (float)(at & 3) / 3,
                                            (float)block / 7, 0, 0, 0);
            pixels[at] = (unsigned char)(128 + noise * 100);
        }
        stb_compress_dxt_block(packed, pixels, 1, STB_DXT_HIGHQUAL);
        bench_mix_bytes(packed, sizeof packed);
    }
}

static void pack_atlas(void) {
    static stbrp_node nodes[ATLAS_SIZE];
    static stbrp_rect rectangles[RECTANGLE_COUNT];
    stbrp_context context;
    for (int i = 0; i < RECTANGLE_COUNT; i++) {
        rectangles[i].w = (int)(bench_random() % 30 + 1);
        rectangles[i].h = i % 37 + 1;
    }
    stbrp_init_target(&context, ATLAS_SIZE, ATLAS_SIZE, nodes, ATLAS_SIZE);
    stbrp_pack_rects(&context, rectangles, RECTANGLE_COUNT);
    for (int i = 0; i < RECTANGLE_COUNT; i++) {
        char line[100];
        int size = stbsp_snprintf(line, sizeof line, "%5d %#x %-8s %.6g", rectangles[i].x,
                                  rectangles[i].y, "tile", rectangles[i].x / 7.0);
        bench_mix_bytes(line, (size_t)size);
    }
}

static void make_textures(void) {
    compress_noise();
    pack_atlas();
}

BENCH_MAIN(make_textures)
