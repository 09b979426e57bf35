#include "server/net/invite.h"

#include <qrencode.h>
#include <uv.h>

#include "common/base/text.h"
#include "proto/writer.h"
#include "server/net/http.h"

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static bool is_wildcard(const char *host) {
    return !strcmp(host, "::") || !strcmp(host, "0.0.0.0");
}

/* 0 for one of no use to a friend. Wired and wireless beat container bridges and tunnels. */
static int rank(const uv_interface_address_t *interface, const char *host, bool has_ipv6) {
    bool ipv4 = !strchr(host, ':');
    if (interface->is_internal || starts_with(host, "fe80:") || (!ipv4 && !has_ipv6)) return 0;
    if (starts_with(host, "169.254.")) return 1;
    bool physical = starts_with(interface->name, "en") || starts_with(interface->name, "eth") ||
                    starts_with(interface->name, "wl");
    return 2 + 2 * physical + ipv4;
}

/* Looked up each time, since a laptop changes networks. */
static Address lan_address(const Address *bound) {
    if (!is_wildcard(bound->host)) return *bound;
    Address best = {.host = "localhost"};
    uv_interface_address_t *interfaces;
    int count, best_rank = 0;
    if (!uv_interface_addresses(&interfaces, &count)) {
        for (int i = 0; i < count; i++) {
            Address address = address_of_socket((const struct sockaddr *)&interfaces[i].address);
            int its_rank = rank(&interfaces[i], address.host, strchr(bound->host, ':'));
            if (its_rank <= best_rank) continue;
            best = address;
            best_rank = its_rank;
        }
        uv_free_interface_addresses(interfaces, count);
    }
    best.port = bound->port;
    return best;
}

bool invite_link(Buf *out, const ServerConfig *config, const Address *bound, const char *host,
                 bool secure) {
    if (config->public_url) {
        buf_add_text(out, config->public_url);
        if (out->data[out->size - 1] != '/') buf_add_char(out, '/');
        return true;
    }
    Address address;
    Fault fault;
    bool given = host && address_parse(host, secure ? 443 : 80, &address, &fault);
    bool local = !given || address_is_loopback(address.host) || is_wildcard(address.host);
    buf_add_text(out, secure ? "https://" : "http://");
    if (given && (!local || address_is_loopback(bound->host))) {
        buf_add_text(out, host);
    } else {
        address = lan_address(bound);
        local = address_is_loopback(address.host);
        address_write(out, &address);
    }
    buf_add_char(out, '/');
    return !local;
}

void invite_server(Buf *out, const ServerConfig *config, const Address *bound) {
    Url url = {0};
    if (!config->public_url || !http_parse_url(config->public_url, &url))
        url.address = lan_address(bound);
    else if (!url.has_port) /* a web proxy's port, which does not take JSON lines */
        url.address.port = bound->port;
    address_write(out, &url.address);
}

void invite_write_json(Buf *out, const char *url, bool reachable) {
    write_object(out, NULL);
    write_text(out, "url", url);
    write_bool(out, "reachable", reachable);
    write_array(out, "qr");
    QRcode *code = QRcode_encodeString8bit(url, 0, QR_ECLEVEL_M);
    for (int y = 0; code && y < code->width; y++) {
        write_raw(out, NULL, "\"");
        for (int x = 0; x < code->width; x++)
            buf_add_char(out, code->data[y * code->width + x] & 1 ? '1' : '0');
        buf_add_char(out, '"');
    }
    QRcode_free(code);
    write_array_end(out);
    write_message_end(out);
}
