/* Whatever reads as a count is in range, and is written in a form that reads as the same. */
#include "client/study/count.h"
#include "common/base/buf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buf text = {0};
    buf_add(&text, data, size);
    uint64_t count, again;
    if (count_read(text.data, &count)) {
        CHECK(count >= 1 && count <= COUNT_MAX);
        CHECK(count_read(count_write(count).text, &again) && again == count);
    }
    buf_free(&text);
    return 0;
}
