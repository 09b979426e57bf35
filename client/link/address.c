#include "client/link/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/text.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

static bool read_scheme(char **text, ServerAddress *address, Fault *fault) {
    static const struct {
        const char *name;
        int port;
        bool tls;
    } schemes[] = {{"tcp", DEFAULT_PORT, false}, {"tls", DEFAULT_PORT, true}, {"http", 80, false},
                   {"https", 443, true},         {"ws", 80, false},           {"wss", 443, true}};
    char *scheme = *text, *end = scheme + strspn(scheme, WORD_CHARACTERS);
    if (strncmp(end, "://", 3) != 0) return true;
    *end = '\0';
    *text = end + 3;
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (!text_same(scheme, schemes[i].name)) continue;
        address->at.port = schemes[i].port;
        address->tls = schemes[i].tls;
        return true;
    }
    return FAIL(fault, "a server's address can start with tls://, http:// or https://, not %s://",
                scheme);
}

/* `rest` is a link's path, query and fragment. */
static bool read_room(const char *rest, ServerAddress *address, Fault *fault) {
    while ((rest = strpbrk(rest, "?&#"))) {
        if (strncasecmp(++rest, "room=", 5) != 0) continue;
        const char *code = rest + 5;
        size_t length = strcspn(code, "&#");
        if (length >= CODE_SIZE || strspn(code, WORD_CHARACTERS) != length)
            return FAIL(fault, "the link's room code must be up to %d letters, digits and dashes",
                        LIMIT_CODE_CHARACTERS);
        for (size_t i = 0; i < length; i++) address->room[i] = text_upper(code[i]);
        break;
    }
    return true;
}

static bool read_host(const char *text, Address *at, Fault *fault) {
    if (!*text) return FAIL(fault, "the server's address has no host");
    if (!address_parse(text, at->port, at, fault)) return false;
    if (!*at->host) text_copy(at->host, sizeof at->host, "localhost");
    if (!at->host[strspn(at->host, "0123456789")])
        return FAIL(fault, "a port needs its host, as in localhost:%.20s", at->host);
    for (char *letter = at->host; *letter; letter++) *letter = text_lower(*letter);
    return at->port || FAIL(fault, "a server's port cannot be 0");
}

static bool read_address(char *text, ServerAddress *address, Fault *fault) {
    if (!read_scheme(&text, address, fault)) return false;
    char *rest = text + strcspn(text, "/?#");
    if (!read_room(rest, address, fault)) return false;
    *rest = '\0';
    return read_host(text, &address->at, fault);
}

bool server_address_parse(const char *text, ServerAddress *address, Fault *fault) {
    *address = (ServerAddress){.at.port = DEFAULT_PORT};
    if (!text) text = "localhost";
    char *copy = mem_copy_text(text);
    bool sound = read_address(text_trim(copy), address, fault);
    free(copy);
    return sound;
}

bool server_address_is_local(const ServerAddress *address) {
    const char *host = address->at.host;
    return !strcmp(host, "localhost") || !strcmp(host, "127.0.0.1") || !strcmp(host, "::1");
}

void server_address_format(const ServerAddress *address, char text[ADDRESS_TEXT_SIZE]) {
    bool v6 = strchr(address->at.host, ':');
    int length = snprintf(text, ADDRESS_TEXT_SIZE, v6 ? "%s[%s]" : "%s%s",
                          address->tls ? "tls://" : "", address->at.host);
    if (address->at.port != DEFAULT_PORT)
        snprintf(text + length, (size_t)(ADDRESS_TEXT_SIZE - length), ":%d", address->at.port);
}
