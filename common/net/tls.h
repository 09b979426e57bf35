/* TLS as a filter from bytes to bytes, with no sockets. A TlsContext holds a server's certificate
 * or a client's trust; a Tls is one connection, and may outlive its context. Programs need only
 * the contexts: streams do the rest. */
#pragma once

#include "common/base/buf.h"
#include "common/base/fault.h"

typedef struct TlsContext TlsContext;
typedef struct Tls Tls;

/* Both files are PEM; the certificate may be followed by its chain. NULL on failure. */
TlsContext *tls_context_server(const char *certificate, const char *key, Fault *fault);
/* Takes a new certificate for later connections, or fails and keeps the old one. */
bool tls_context_reload(TlsContext *context, const char *certificate, const char *key,
                        Fault *fault);
/* Trusts the certificates in the PEM file `ca`, or the system's if it is NULL. */
TlsContext *tls_context_client(const char *ca, Fault *fault);
void tls_context_free(TlsContext *context);

Tls *tls_accept(const TlsContext *context);
/* The server's chain must be trusted, and name `host`. Begin with a tls_receive of no bytes. */
Tls *tls_connect(const TlsContext *context, const char *host);
void tls_free(Tls *tls);

typedef enum { TLS_GOING, TLS_ENDED, TLS_FAILED } TlsStatus;

/* Each of these appends to `wire` what must go to the peer, even on failure. */
TlsStatus tls_receive(Tls *tls, const char *bytes, size_t size, Buf *plain, Buf *wire,
                      Fault *fault);
bool tls_send(Tls *tls, const char *bytes, size_t size, Buf *wire);
void tls_end(Tls *tls, Buf *wire);

bool tls_established(const Tls *tls);
