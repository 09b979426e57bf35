/* A SERVER argument means the same once formatted. */
#include <stdlib.h>

#include "client/link/address.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(mem_alloc(size + 1), data, size), formatted[ADDRESS_TEXT_SIZE];
    ServerAddress address, again;
    Fault fault;
    if (server_address_parse(text, &address, &fault)) {
        CHECK(!strchr(address.at.host, '/')); /* it names a folder */
        server_address_format(&address, formatted);
        CHECK(server_address_parse(formatted, &again, &fault));
        CHECK(!strcmp(again.at.host, address.at.host) && again.at.port == address.at.port &&
              again.security == address.security);
    }
    free(text);
    return 0;
}
