// Splitting text into words.
#include <criterion/criterion.h>

#include "support/text.h"

Test(text, take_until_drops_the_separator) {
    Text rest = TEXT("one,,three");
    cr_assert(text_is(text_take_until(&rest, ','), "one"));
    cr_assert(text_is(text_take_until(&rest, ','), ""));
    cr_assert(text_is(text_take_until(&rest, ','), "three"));
    cr_assert_eq(rest.length, 0);
}

Test(text, index_in_matches_whole_words) {
    cr_assert_eq(text_index_in(TEXT("static"), "pic|static|dynamic-no-pic", '|'), 1);
    cr_assert_eq(text_index_in(TEXT("no-pic"), "pic|static|dynamic-no-pic", '|'), -1);
    cr_assert_eq(text_index_in(TEXT(""), NULL, ','), -1);
}
