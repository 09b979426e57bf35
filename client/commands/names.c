/* tictactwo names: the names that are saved on this machine. */
#include <stdio.h>

#include "client/admin/columns.h"
#include "client/cli/command.h"
#include "client/link/identity.h"
#include "client/link/known.h"
#include "common/base/text.h"
#include "proto/writer.h"

typedef struct {
    Buf json;
    bool tokens;
} Listing;

/* As a SERVER argument. */
static void write_server(Buf *out, const char *folder) {
    Buf text = {0};
    Fingerprint key;
    const char *port = strrchr(folder, '_');
    if (fingerprint_read(folder, strlen(folder), &key)) {
        char address[ADDRESS_TEXT_SIZE];
        known_address(&key, address);
        buf_printf(&text, "%s/key=%s", *address ? address : "HOST", key.text);
    } else if (port) {
        buf_printf(&text, strchr(folder, ':') ? "[%.*s]:%s" : "%.*s:%s", (int)(port - folder),
                   folder, port + 1);
    }
    Buf printable = {0};
    text_add_printable(&printable, buf_text(&text));
    write_text(out, "server", buf_text(&printable));
    buf_free(&printable);
    buf_free(&text);
}

static void add_name(void *owner, const char *server, const SavedName *saved) {
    Listing *listing = owner;
    Buf *out = &listing->json;
    write_object(out, NULL);
    write_text(out, "name", saved->name);
    write_text(out, "used_by", saved->bot ? "bot" : "person");
    write_server(out, server);
    if (listing->tokens) {
        write_array(out, "tokens");
        for (size_t i = 0; i < COUNT_OF(saved->tokens) && *saved->tokens[i].text; i++)
            if (!i || !saved->tokens[i].guest) write_text(out, NULL, saved->tokens[i].text);
        write_array_end(out);
    }
    write_object_end(out);
}

static void print_table(const Buf *json) {
    static const Column columns[] = {{"name", "Name"},
                                     {"used_by", "Used by"},
                                     {"server", "Server"},
                                     {"tokens", "Tokens", .optional = true},
                                     {0}};
    Fault fault;
    Json *list = json_parse((Span){json->data, json->size}, &fault);
    CHECK(list);
    Buf out = {0};
    if (json_first(list, "names"))
        columns_add_table(&out, columns, json_at(list, "names"));
    else
        buf_add_text(&out, "No names are saved here. 'play' and 'register' save one.\n");
    command_print(&out);
    json_free(list);
}

static int run(const CommandLine *line) {
    Listing listing = {0};
    bool json = false;
    Option options[] = {option_switch("--tokens", &listing.tokens, "show their secret tokens too"),
                        option_switch("--json", &json, "print JSON"),
                        {0}};
    options_read(line, options, 0);
    Fault fault;
    if (listing.tokens && !command_keep_output_private(&fault))
        return command_failed("%s", fault.text);
    write_object(&listing.json, NULL);
    write_array(&listing.json, "names");
    identity_each(add_name, &listing);
    write_array_end(&listing.json);
    write_message_end(&listing.json);
    if (json)
        fputs(listing.json.data, stdout);
    else
        print_table(&listing.json);
    buf_free(&listing.json);
    return EXIT_DONE;
}

const Command command_names = {
    "names", GROUP_PLAY, "list the names that are saved on this machine",
    "Usage: tictactwo names [OPTION]...\n"
    "List the names that are saved on this machine. Each belongs to the server with\n"
    "the key that is shown, at whatever address you find it.\n",
    run};
