/* Any bytes as HTTP requests, answered by the real site; and as a URL and an address. */
#include "server/net/site.h"

static void answer(const HttpRequest *request, bool require_tls) {
    ServerConfig config = {.require_tls = require_tls,
                           .trusted_proxies = "::1",
                           .allowed_origins = "http://a,http://b"};
    Address bound = {"127.0.0.1", 1}, peer = {"::1"};
    Site site = {&config, &bound, &(Metrics){0}, &(CoreStats){0}, &(Log){0}, peer.host};
    Buf out = {0};
    site_answer(&site, request, &out);
    site_is_exposed(&site, request);
    site_find_client(&config, request, &peer);
    CHECK(address_is_number(peer.host));
    /* Nothing from the request can break a line of the response's head. */
    const char *end = strstr(out.data, "\r\n\r\n");
    CHECK(end);
    for (const char *at = out.data; at < end; at++) CHECK((at[0] == '\r') == (at[1] == '\n'));
    buf_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span input = {(const char *)data, size};
    HttpVerdict early = http_sniff((Span){input.data, size / 2}), verdict = http_sniff(input);
    CHECK(early == HTTP_UNSURE || early == verdict);
    HttpRequest request;
    while (http_parse(&input, &request) == HTTP_OK) answer(&request, size % 4 == 0);

    Buf text = {0}, written = {0};
    buf_add(&text, data, size);
    Url url;
    http_parse_url(text.data, &url);
    Address address, again;
    Fault fault;
    if (address_parse(text.data, 1, &address, &fault)) {
        address_write(&written, &address);
        CHECK(address_parse(written.data, 2, &again, &fault));
        CHECK(again.port == address.port && !strcmp(again.host, address.host));
    }
    buf_free(&text);
    buf_free(&written);
    return 0;
}
