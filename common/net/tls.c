#include "common/net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

#include "common/net/address.h"

enum { RECORD_BYTES = 16 * 1024, KEPT_OUTPUT_BYTES = 2048 };

struct TlsContext {
    SSL_CTX *ssl;
};

struct Tls {
    SSL *ssl;
    bool established;
};

/* The oldest error is the cause; the later ones only say who passed it on. */
static const char *take_error(void) {
    unsigned long error = ERR_get_error();
    ERR_clear_error();
    if (ERR_GET_LIB(error) == ERR_LIB_SYS) return strerror(ERR_GET_REASON(error));
    if (ERR_GET_LIB(error) == ERR_LIB_PEM || ERR_GET_LIB(error) == ERR_LIB_OSSL_DECODER)
        return "it is not in PEM form, or has a passphrase";
    const char *reason = ERR_reason_error_string(error);
    return reason ? reason : "unknown error";
}

static int refuse_passphrase(char *out UNUSED, int size UNUSED, int writing UNUSED,
                             void *context UNUSED) {
    return -1;
}

static SSL_CTX *make_context(const SSL_METHOD *method) {
    SSL_CTX *ssl = SSL_CTX_new(method);
    CHECK(ssl);
    SSL_CTX_set_min_proto_version(ssl, TLS1_2_VERSION);
    SSL_CTX_set_options(ssl, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(ssl, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_default_passwd_cb(ssl, refuse_passphrase);
    return ssl;
}

static bool load_identity(SSL_CTX *ssl, const char *certificate, const char *key, Fault *fault) {
    if (SSL_CTX_use_PrivateKey_file(ssl, key, SSL_FILETYPE_PEM) != 1)
        return FAIL(fault, "cannot use the key %s: %s", key, take_error());
    if (SSL_CTX_use_certificate_chain_file(ssl, certificate) != 1)
        return FAIL(fault, "cannot use the certificate %s: %s", certificate, take_error());
    bool matches = SSL_CTX_check_private_key(ssl) == 1;
    ERR_clear_error();
    return matches || FAIL(fault, "the key %s does not match the certificate %s", key, certificate);
}

bool tls_context_reload(TlsContext *context, const char *certificate, const char *key,
                        Fault *fault) {
    SSL_CTX *fresh = make_context(TLS_server_method());
    bool loaded = load_identity(fresh, certificate, key, fault);
    SSL_CTX_free(loaded ? context->ssl : fresh);
    if (loaded) context->ssl = fresh;
    return loaded;
}

TlsContext *tls_context_server(const char *certificate, const char *key, Fault *fault) {
    TlsContext *context = mem_alloc(sizeof *context);
    if (tls_context_reload(context, certificate, key, fault)) return context;
    free(context);
    return NULL;
}

TlsContext *tls_context_client(const char *ca, Fault *fault) {
    TlsContext *context = mem_alloc(sizeof *context);
    SSL_CTX *ssl = context->ssl = make_context(TLS_client_method());
    SSL_CTX_set_verify(ssl, SSL_VERIFY_PEER, NULL);
    if (ca ? SSL_CTX_load_verify_locations(ssl, ca, NULL) : SSL_CTX_set_default_verify_paths(ssl))
        return context;
    fault_format(fault, "cannot read certificates from %s: %s", ca ? ca : "the system",
                 take_error());
    tls_context_free(context);
    return NULL;
}

void tls_context_free(TlsContext *context) {
    if (context) SSL_CTX_free(context->ssl);
    free(context);
}

static BIO *checked(BIO *bio) {
    CHECK(bio);
    return bio;
}

static Tls *make_tls(const TlsContext *context) {
    Tls *tls = mem_alloc(sizeof *tls);
    tls->ssl = SSL_new(context->ssl);
    CHECK(tls->ssl);
    SSL_set0_wbio(tls->ssl, checked(BIO_new(BIO_s_mem())));
    return tls;
}

Tls *tls_accept(const TlsContext *context) {
    Tls *tls = make_tls(context);
    SSL_set_accept_state(tls->ssl);
    return tls;
}

Tls *tls_connect(const TlsContext *context, const char *host) {
    CHECK(*host); /* an empty name would turn the check off */
    Tls *tls = make_tls(context);
    SSL_set_connect_state(tls->ssl);
    SSL_set_hostflags(tls->ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (address_is_number(host)) {
        CHECK(X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls->ssl), host));
    } else {
        CHECK(SSL_set1_host(tls->ssl, host));
        SSL_set_tlsext_host_name(tls->ssl, host);
    }
    return tls;
}

void tls_free(Tls *tls) {
    if (tls) SSL_free(tls->ssl);
    free(tls);
}

static void take_output(Tls *tls, Buf *wire) {
    char *bytes;
    long size = BIO_get_mem_data(SSL_get_wbio(tls->ssl), &bytes);
    if (size <= 0) return;
    buf_add(wire, bytes, (size_t)size);
    /* A memory BIO never shrinks, and an idle connection should hold little. */
    if (size > KEPT_OUTPUT_BYTES)
        SSL_set0_wbio(tls->ssl, checked(BIO_new(BIO_s_mem())));
    else
        (void)BIO_reset(SSL_get_wbio(tls->ssl));
}

static const char *advice(long verdict) {
    bool unknown_signer = verdict == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT ||
                          verdict == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN ||
                          verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY;
    return unknown_signer ? ". Get its certificate from the host, and give it with --ca FILE" : "";
}

static void explain(const Tls *tls, Fault *fault) {
    long verdict = SSL_get_verify_result(tls->ssl);
    const char *cause = take_error();
    if (verdict == X509_V_OK)
        fault_format(fault, "TLS failed: %s", cause);
    else
        fault_format(fault, "the server's certificate is not trusted: %s%s",
                     X509_verify_cert_error_string(verdict), advice(verdict));
}

TlsStatus tls_receive(Tls *tls, const char *bytes, size_t size, Buf *plain, Buf *wire,
                      Fault *fault) {
    /* Borrowing the bytes is safe: the loop ends only when all are taken, or none will be. */
    BIO *input = checked(BIO_new_mem_buf(size ? bytes : "", (int)size));
    BIO_set_mem_eof_return(input, -1);
    SSL_set0_rbio(tls->ssl, input);
    ERR_clear_error();
    char record[RECORD_BYTES];
    int count;
    while ((count = SSL_read(tls->ssl, record, sizeof record)) > 0)
        buf_add(plain, record, (size_t)count);
    int error = SSL_get_error(tls->ssl, count);
    tls->established |= SSL_is_init_finished(tls->ssl);
    take_output(tls, wire);
    if (error == SSL_ERROR_WANT_READ) return TLS_GOING;
    if (error == SSL_ERROR_ZERO_RETURN) return TLS_ENDED;
    explain(tls, fault);
    return TLS_FAILED;
}

bool tls_send(Tls *tls, const char *bytes, size_t size, Buf *wire) {
    size_t written;
    bool sent = SSL_write_ex(tls->ssl, bytes, size, &written) == 1;
    if (!sent) ERR_clear_error();
    take_output(tls, wire);
    return sent;
}

void tls_end(Tls *tls, Buf *wire) {
    if (SSL_shutdown(tls->ssl) < 0) ERR_clear_error();
    take_output(tls, wire);
}

bool tls_established(const Tls *tls) { return tls->established; }
