#include "client/link/address.h"

#include <arpa/inet.h>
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
        address->port = schemes[i].port;
        address->tls = schemes[i].tls;
        return true;
    }
    return FAIL(fault, "only tls://, http:// and https:// can come before the host");
}

/* `rest` is a link's path, query and fragment. */
static bool read_room(const char *rest, ServerAddress *address, Fault *fault) {
    while ((rest = strpbrk(rest, "?&#"))) {
        if (strncasecmp(++rest, "room=", 5) != 0) continue;
        const char *code = rest + 5;
        size_t length = strcspn(code, "&#");
        if (length >= CODE_SIZE || strspn(code, WORD_CHARACTERS) != length)
            return FAIL(fault, "a room code has up to %d letters, digits and dashes",
                        LIMIT_CODE_CHARACTERS);
        for (size_t i = 0; i < length; i++) address->room[i] = text_upper(code[i]);
        break;
    }
    return true;
}

/* With any zone, as in fe80::1%eth0. */
static bool is_ipv6(const char *host) {
    char bare[INET6_ADDRSTRLEN];
    struct in6_addr ignored;
    size_t length = strcspn(host, "%");
    if (length >= sizeof bare) return false;
    text_copy(bare, length + 1, host);
    return inet_pton(AF_INET6, bare, &ignored) == 1;
}

static bool read_host(const char *host, ServerAddress *address, Fault *fault) {
    if (!*host) return FAIL(fault, "the host is missing");
    if (strlen(host) >= HOST_SIZE) return FAIL(fault, "the host's name is too long");
    if (host[strspn(host, is_ipv6(host) ? WORD_CHARACTERS "._:%" : WORD_CHARACTERS "._")])
        return FAIL(fault, "write it as host, host:port, [v6]:port or tls://host:port");
    if (!host[strspn(host, "0123456789")])
        return FAIL(fault, "a port needs its host, as in localhost:%s", host);
    for (size_t i = 0; host[i]; i++) address->host[i] = text_lower(host[i]);
    return true;
}

static bool read_authority(char *host, ServerAddress *address, Fault *fault) {
    char *port = is_ipv6(host) ? NULL : strrchr(host, ':');
    if (*host == '[') {
        char *end = strchr(++host, ']');
        if (!end || (end[1] && end[1] != ':')) return FAIL(fault, "write IPv6 as [address]:port");
        port = end[1] ? end + 1 : NULL;
        *end = '\0';
    }
    if (port) {
        *port++ = '\0';
        int64_t number;
        if (!text_to_int(port, 1, 65535, &number))
            return FAIL(fault, "the port must be a number from 1 to 65535");
        address->port = (int)number;
    }
    return read_host(port && !*host ? "localhost" : host, address, fault);
}

static bool read_address(char *text, ServerAddress *address, Fault *fault) {
    if (!read_scheme(&text, address, fault)) return false;
    char *rest = text + strcspn(text, "/?#");
    if (!read_room(rest, address, fault)) return false;
    *rest = '\0';
    return read_authority(text, address, fault);
}

bool address_parse(const char *text, ServerAddress *address, Fault *fault) {
    *address = (ServerAddress){.port = DEFAULT_PORT};
    if (!text) text = "localhost";
    char *copy = mem_copy_text(text);
    Fault cause;
    bool sound = read_address(text_trim(copy), address, &cause);
    free(copy);
    return sound || FAIL(fault, "'%.200s' is not a server's address: %s", text, cause.text);
}

void address_format(const ServerAddress *address, char text[ADDRESS_TEXT_SIZE]) {
    bool v6 = strchr(address->host, ':');
    int length = snprintf(text, ADDRESS_TEXT_SIZE, v6 ? "%s[%s]" : "%s%s",
                          address->tls ? "tls://" : "", address->host);
    if (address->port != DEFAULT_PORT)
        snprintf(text + length, (size_t)(ADDRESS_TEXT_SIZE - length), ":%d", address->port);
}
