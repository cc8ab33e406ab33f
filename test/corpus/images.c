// PNG and JPEG encoding and decoding, and resampling: byte loops, tables, auto-vectorised code.
// rounds: 50
// portable: -DSTBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "bench.h"

enum { WIDTH = 128, HEIGHT = 96, BYTES = WIDTH * HEIGHT * 3 };
static unsigned char pixels[BYTES], smaller[BYTES], file[2 * BYTES];
static int file_size;

static void append(void *unused, void *data, int size) {
    (void)unused;
    memcpy(file + file_size, data, size);
    file_size += size;
}

static void decode(void) {
    int width, height, channels;
    unsigned char *image = stbi_load_from_memory(file, file_size, &width, &height, &channels, 3);
    if (!image)
        exit(1);
    bench_mix_bytes(image, BYTES);
    stbi_image_free(image);
    file_size = 0;
}

static void convert(void) {
    for (int i = 0; i < BYTES; i++)
        pixels[i] = (i / 3 % WIDTH) * (i % 3 + 1) + i / (WIDTH * 9) + bench_random() % 4;
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 0);
    decode();
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 85);
    decode();
    stbir_resize_uint8(pixels, WIDTH, HEIGHT, 0, smaller, 77, 59, 0, 3);
    bench_mix_bytes(smaller, 77 * 59 * 3);
}

BENCH_MAIN(convert)
