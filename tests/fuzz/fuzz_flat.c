/* Whatever the short cut for requests accepts, jansson must read the same way. */
#include "common/base/check.h"
#include "tests/support/flat_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Flat flat;
    CHECK(!flat_parse(&flat, (const char *)data, size) ||
          flat_agrees(&flat, (const char *)data, size));
    return 0;
}
