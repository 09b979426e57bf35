/* Whatever a server answers the host, the tables made of it cannot steer a terminal. */
#include "client/admin/sheet.h"
#include "common/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Column columns[] = {
        {"#"}, {"a", "a"}, {"b", "b.0", CELL_PERCENT, true}, {"c", "c.d", CELL_TIME}, {0}};
    Fault fault;
    Reply *reply = reply_parse((Span){(const char *)data, size}, &fault);
    Buf out = {0};
    sheet_add_table(&out, columns, reply_at(reply, "rows"));
    sheet_add_csv_rows(&out, columns, reply_at(reply, "rows"));
    for (const char *at = out.data; *at;) {
        int32_t character = text_next(&at);
        CHECK(character == '\n' || !text_is_control(character));
    }
    reply_add_json(&out, reply);
    buf_free(&out);
    reply_free(reply);
    return 0;
}
