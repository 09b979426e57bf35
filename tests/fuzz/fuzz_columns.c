/* Whatever a server answers the host, the tables made of it cannot steer a terminal. */
#include "client/admin/columns.h"
#include "common/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Column columns[] = {{"n", "#", .style = CELL_ROW_NUMBER},
                                     {"a", "A"},
                                     {"b.0", "B", "", CELL_PERCENT, true},
                                     {"c.d", "C", "c", CELL_TIME},
                                     {0}};
    Fault fault;
    Json *reply = json_parse((Span){(const char *)data, size}, &fault);
    Buf out = {0};
    columns_add_table(&out, columns, json_at(reply, "rows"));
    columns_add_csv(&out, columns, json_at(reply, "rows"), true);
    for (const char *at = out.data; *at;) {
        int32_t character = text_next(&at);
        CHECK(character == '\n' || !text_is_control(character));
    }
    buf_free(&out);
    json_free(reply);
    return 0;
}
