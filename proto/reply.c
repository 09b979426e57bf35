#include "proto/reply.h"

#include <stdlib.h>

#include "common/base/text.h"
#include "proto/push_room.h"

/* A Reply is a json_t under another name, which keeps jansson out of the commands. */
static const json_t *json_of(const Reply *reply) { return (const json_t *)reply; }

/* jansson bounds the depth of a tree, and so of this recursion. */
static void make_printable(json_t *node) {
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach(node, key, child) make_printable(child);
    json_array_foreach(node, index, child) make_printable(child);
    if (!json_is_string(node) || text_printable_length(json_string_value(node)) >= 0) return;
    Buf text = {0};
    text_add_printable(&text, json_string_value(node));
    json_string_set(node, buf_text(&text));
    buf_free(&text);
}

Reply *reply_parse(Span line, Fault *fault) {
    json_t *root = fields_parse(line, fault);
    make_printable(root);
    json_object_del(root, "id");
    return (Reply *)root;
}

void reply_free(Reply *reply) { json_decref((json_t *)reply); }

const Reply *reply_at(const Reply *reply, const char *path) {
    const json_t *node = json_of(reply);
    while (*path) {
        char key[32] = {0};
        size_t length = strcspn(path, ".");
        CHECK(length < sizeof key);
        memcpy(key, path, length);
        node = json_is_array(node) ? json_array_get(node, strtoul(key, NULL, 10))
                                   : json_object_get(node, key);
        path += length + (path[length] == '.');
    }
    return json_is_null(node) ? NULL : (const Reply *)node;
}

size_t reply_size(const Reply *list) { return json_array_size(json_of(list)); }

const Reply *reply_item(const Reply *list, size_t index) {
    return (const Reply *)json_array_get(json_of(list), index);
}

const char *reply_text(const Reply *reply, const char *path) {
    return field_text(json_of(reply_at(reply, path)), NULL);
}

int64_t reply_count(const Reply *reply, const char *path) {
    return field_count(json_of(reply_at(reply, path)), NULL);
}

double reply_real(const Reply *reply, const char *path) {
    return field_real(json_of(reply_at(reply, path)), NULL, 0);
}

bool reply_is_number(const Reply *reply) { return json_is_number(json_of(reply)); }

bool reply_room(const Reply *reply, PushRoom *room) { return push_read_room(json_of(reply), room); }

void reply_add_plain(Buf *out, const Reply *reply) {
    const json_t *node = json_of(reply);
    if (json_is_number(node))
        buf_printf(out, "%.15g", json_number_value(node));
    else if (json_is_boolean(node))
        buf_add_text(out, json_is_true(node) ? "yes" : "no");
    else
        buf_add_text(out, field_text(node, NULL));
    for (size_t i = 0; i < reply_size(reply); i++) {
        if (i) buf_add_char(out, ' ');
        reply_add_plain(out, reply_item(reply, i));
    }
}

void reply_add_json(Buf *out, const Reply *reply) {
    char *text =
        json_dumps(json_of(reply), JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    buf_add_text(out, text ? text : "null");
    free(text);
}
