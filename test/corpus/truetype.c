// A font rasteriser: branchy single-precision geometry.
// rounds: 60
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "bench.h"

static unsigned char font_file[1 << 20];

static void rasterise(void) {
    if (!font_file[1]) {
        FILE *file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
        if (!file || !fread(font_file, 1, sizeof font_file, file))
            exit(1);
        fclose(file);
    }
    stbtt_fontinfo font;
    stbtt_InitFont(&font, font_file, 0);
    for (int letter = '!'; letter <= '~'; letter++) {
        int width, height;
        float scale = stbtt_ScaleForPixelHeight(&font, 20 + bench_random() % 70);
        unsigned char *glyph =
            stbtt_GetCodepointBitmap(&font, 0, scale, letter, &width, &height, NULL, NULL);
        bench_mix_bytes(glyph, width * height);
        stbtt_FreeBitmap(glyph, NULL);
        if (letter % 8)
            continue;
        glyph = stbtt_GetCodepointSDF(&font, scale / 3, letter, 2, 128, 32, &width, &height, NULL,
                                      NULL);
        bench_mix_bytes(glyph, width * height);
        stbtt_FreeSDF(glyph, NULL);
    }
}

BENCH_MAIN(rasterise)
