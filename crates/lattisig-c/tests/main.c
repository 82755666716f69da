/* `cargo xtask c host` builds this for each set and path, gives it cases, and checks its answers. */

#include "set.h"

int main(void) {
    check_bad_arguments();
    check_digests();
    check_pinned_keys();
    check_self_test();
    check_wiping();
    answer_cases();
    return 0;
}
