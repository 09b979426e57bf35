#include "common/net/key.h"

#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>

#include "common/base/files.h"
#include "common/base/text.h"

enum { KEY_FILE_BYTES = 4096, FINGERPRINT_LENGTH = sizeof(Fingerprint) - 1 };

static const char base32[] = "abcdefghijklmnopqrstuvwxyz234567";

static Fingerprint spell(const uint8_t digest[SHA256_DIGEST_LENGTH]) {
    Fingerprint fingerprint = {""};
    for (int i = 0; i < FINGERPRINT_LENGTH; i++) fingerprint.text[i] = base32[digest[i] % 32];
    return fingerprint;
}

Fingerprint fingerprint_of(const void *bytes, size_t size) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    CHECK(SHA256(bytes, size, digest));
    return spell(digest);
}

bool fingerprint_read(const char *text, size_t length, Fingerprint *fingerprint) {
    Fingerprint read = {""};
    if (length != FINGERPRINT_LENGTH) return false;
    for (size_t i = 0; i < length; i++) read.text[i] = text_lower(text[i]);
    if (strspn(read.text, base32) != length) return false;
    *fingerprint = read;
    return true;
}

Fingerprint fingerprint_bind(const Fingerprint *key, const char *secret) {
    char message[64];
    int size = snprintf(message, sizeof message, "tictactwo server %s", key->text);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    CHECK(HMAC(EVP_sha256(), secret, (int)strlen(secret), (uint8_t *)message, (size_t)size, digest,
               NULL));
    return spell(digest);
}

bool key_create(const char *path, Fault *fault) {
    Key *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    BIO *pem = BIO_new(BIO_s_mem());
    CHECK(key && pem && PEM_write_bio_PrivateKey(pem, key, NULL, NULL, 0, NULL, NULL));
    char *text;
    long size = BIO_get_mem_data(pem, &text);
    bool written = files_replace(path, text, (size_t)size, 0600, fault);
    BIO_free(pem);
    key_free(key);
    return written;
}

Key *key_load(const char *path, Fault *fault) {
    Buf text = {0};
    Key *key = NULL;
    if (files_read(path, KEY_FILE_BYTES, &text, fault)) {
        BIO *pem = BIO_new_mem_buf(buf_text(&text), (int)text.size);
        key = PEM_read_bio_PrivateKey(pem, NULL, NULL, ""); /* and ask for no passphrase */
        BIO_free(pem);
        ERR_clear_error();
        if (!key || !EVP_PKEY_is_a(key, "ED25519")) {
            fault_format(fault,
                         "%s is not an Ed25519 key in PEM form. Restore it from a backup, or "
                         "delete it to become a new server to every player",
                         path);
            key_free(key);
            key = NULL;
        }
    }
    buf_free(&text);
    return key;
}

void key_free(Key *key) { EVP_PKEY_free(key); }

static void get_public(const Key *key, uint8_t bytes[KEY_PUBLIC_BYTES]) {
    CHECK(EVP_PKEY_get_raw_public_key(key, bytes, &(size_t){KEY_PUBLIC_BYTES}));
}

Fingerprint key_fingerprint(const Key *key) {
    uint8_t bytes[KEY_PUBLIC_BYTES];
    get_public(key, bytes);
    return fingerprint_of(bytes, sizeof bytes);
}

X509 *key_certificate(Key *key) {
    X509 *certificate = X509_new();
    CHECK(certificate);
    X509_NAME *name = X509_get_subject_name(certificate);
    CHECK(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"tictactwo-server",
                                     -1, -1, 0) &&
          X509_set_issuer_name(certificate, name) &&
          ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
          ASN1_TIME_set(X509_getm_notBefore(certificate), 0) &&
          ASN1_TIME_set_string(X509_getm_notAfter(certificate), "99991231235959Z") &&
          X509_set_pubkey(certificate, key) && X509_sign(certificate, key, NULL));
    return certificate;
}

void key_sign(Key *key, const void *message, size_t size, KeyProof *proof) {
    get_public(key, proof->public_key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(context && EVP_DigestSignInit(context, NULL, NULL, NULL, key) == 1 &&
          EVP_DigestSign(context, proof->signature, &(size_t){KEY_SIGNATURE_BYTES}, message,
                         size) == 1);
    EVP_MD_CTX_free(context);
}

bool key_verify(const KeyProof *proof, const void *message, size_t size, Fingerprint *signer) {
    Key *key =
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, proof->public_key, KEY_PUBLIC_BYTES);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool sound =
        key && context && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
        EVP_DigestVerify(context, proof->signature, KEY_SIGNATURE_BYTES, message, size) == 1;
    EVP_MD_CTX_free(context);
    key_free(key);
    if (sound) *signer = fingerprint_of(proof->public_key, KEY_PUBLIC_BYTES);
    return sound;
}
