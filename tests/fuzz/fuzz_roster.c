/* Any bytes are refused or give names, and those names survive being written and read again. */
#include "client/roster/roster.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Roster roster, again;
    const RosterOptions options = {0};
    if (!roster_read((Span){(const char *)data, size}, &options, &roster)) {
        roster_free(&roster);
        return 0;
    }
    Buf file = {0};
    buf_add_text(&file, "name,token\n");
    for (int i = 0; i < roster.count; i++) {
        sheet_add_text(&file, roster.entries[i].name);
        buf_add_text(&file, ",0\n");
    }
    CHECK(roster_read((Span){file.data, file.size}, &options, &again) &&
          again.count == roster.count);
    for (int i = 0; i < roster.count; i++)
        CHECK(!strcmp(roster.entries[i].name, again.entries[i].name));
    buf_free(&file);
    roster_free(&roster);
    roster_free(&again);
    return 0;
}
