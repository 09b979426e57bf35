/* Which servers this user has trusted, and where. They are the lines "HOST:PORT KEY" of the file
 * known-servers in the user's state folder. An address may have several keys, and a key several
 * addresses. */
#pragma once

#include "client/link/address.h"

typedef struct {
    bool trusted;     /* the key has been trusted at this address */
    Fingerprint last; /* the latest key that has been; "" if the address is new */
} Known;

/* Having no file is no fault. */
bool known_find(const ServerAddress *address, const Fingerprint *key, Known *known, Fault *fault);
bool known_add(const ServerAddress *address, const Fingerprint *key, Fault *fault);

/* The latest address at which the key was trusted; "" if none. */
void known_address(const Fingerprint *key, char address[ADDRESS_TEXT_SIZE]);
