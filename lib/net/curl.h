/* What every libcurl handle here starts from. */
#pragma once

#include <curl/curl.h>
#include <stdbool.h>

/* NULL when libcurl cannot start. Safe from any thread. */
CURL *net_curl_new(void);

/* For a new or reset handle: HTTP/1.1 with keep-alive, TLS 1.2 or later, and no signals. libcurl loads no authorities,
 * so `on_tls` must give the OpenSSL context whom to trust. Returns false when libcurl's TLS is not OpenSSL, and then no
 * certificate is trusted. */
bool net_curl_configure(CURL *curl, curl_ssl_ctx_callback on_tls, void *context);
