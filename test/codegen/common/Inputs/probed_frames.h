#include <stddef.h>

typedef struct Step {
    void (*run)(const struct Step *next, size_t size);
} Step;

extern const Step frames[]; // ends with a null step
extern const Step endless_frame, last_frame;
