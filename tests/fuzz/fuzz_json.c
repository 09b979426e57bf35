/* The short cut reads only what jansson does, and as it does; and parsed text is printable. */
#include "common/base/text.h"
#include "tests/support/json_check.h"

static void check_printable(const Json *json) {
    CHECK(text_printable_length(json_text(json, "")) >= 0);
    CHECK(!json->key || text_printable_length(json->key) >= 0);
    JSON_EACH(item, json, "") check_printable(item);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span text = {(const char *)data, size};
    JsonScratch scratch;
    const Json *scanned = json_scan(text, &scratch);
    CHECK(!scanned || json_agrees(scanned, text));

    Fault fault;
    Json *parsed = json_parse(text, &fault);
    if (parsed) check_printable(parsed);
    const Json *head = json_scan_head(text, 2, &scratch);
    if (head && parsed && head->kind == JSON_KIND_OBJECT) {
        const Json *member = parsed->first;
        JSON_EACH(item, head, "") {
            CHECK(!strcmp(item->key, member->key) && item->kind == member->kind);
            CHECK(json_count(item, "") == json_count(member, ""));
            member = member->next;
        }
    }
    Json *clone = json_clone(parsed);
    CHECK(json_length(clone, "") == json_length(parsed, ""));
    json_remove(clone, "id");
    CHECK(!json_at(clone, "id"));
    json_free(clone);
    json_free(parsed);
    return 0;
}
