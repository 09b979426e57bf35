/* A server's own key, by which clients know it whatever its address or certificate. */
#pragma once

#include <openssl/types.h>
#include <stdint.h>

#include "common/base/fault.h"

enum { KEY_PUBLIC_BYTES = 32, KEY_SIGNATURE_BYTES = 64 };

#define KEY_FILE "server-key" /* in the data folder */

/* 130 bits of a digest, as lower-case letters and digits. */
typedef struct {
    char text[26 + 1];
} Fingerprint;

Fingerprint fingerprint_of(const void *bytes, size_t size);
/* Takes `length` characters in either letter case. */
bool fingerprint_read(const char *text, size_t length, Fingerprint *fingerprint);

/* What a client gives in place of a secret. It opens the server with this key, and is of no use to
 * any other that receives it. */
Fingerprint fingerprint_bind(const Fingerprint *key, const char *secret);

/* Ed25519. No browser takes it, so none shows a warning about the certificate made from it. */
typedef EVP_PKEY Key;

/* Writes a new key in PEM form, for its owner only. */
bool key_create(const char *path, Fault *fault);
/* NULL on failure. */
Key *key_load(const char *path, Fault *fault);
void key_free(Key *key);

Fingerprint key_fingerprint(const Key *key);
/* Self-signed, and never expiring. The caller frees it. */
X509 *key_certificate(Key *key);

typedef struct {
    uint8_t public_key[KEY_PUBLIC_BYTES], signature[KEY_SIGNATURE_BYTES];
} KeyProof;

void key_sign(Key *key, const void *message, size_t size, KeyProof *proof);
/* If the proof is one of this message, gives the fingerprint of the key that made it. */
bool key_verify(const KeyProof *proof, const void *message, size_t size, Fingerprint *signer);
