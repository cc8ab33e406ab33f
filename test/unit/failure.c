// The report of a broken invariant.
#include <criterion/criterion.h>
#include <string.h>

#include "support/failure.h"

Test(failure, an_internal_error_names_its_pass_and_function) {
    static Failure failure;
    current_activity = (Activity){"regalloc", "main and more", 4, 0};
    if (setjmp(failure.handler) == 0)
        fail_internally(&failure, 7, "v%d has no place", 3);
    cr_assert_eq(failure.location, 7);
    cr_assert(strstr(failure.message, "error in the pass regalloc of @main: v3 has no place."));
    cr_assert(strstr(failure.message, "with the input, the command line and"));
}

Test(failure, long_names_and_causes_leave_room_for_the_request) {
    char text[2 * MESSAGE_SIZE] = {0}, message[MESSAGE_SIZE];
    memset(text, 'a', sizeof text - 1);
    current_activity = (Activity){"fast-select", text, sizeof text - 1, 0};
    describe_internal_error(message, text);
    cr_assert(strstr(message, "`iselc -version` prints"));
}
