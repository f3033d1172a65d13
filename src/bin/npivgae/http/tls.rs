//! The root certificates that HTTPS downloads trust.

use std::sync::LazyLock;

use ureq::tls::{Certificate, TlsConfig};

use crate::terminal;

/// Trusts `SSL_CERT_FILE` and `SSL_CERT_DIR`, or without them the platform's store. Mozilla's roots
/// are added for systems that have no store.
pub static CONFIG: LazyLock<TlsConfig> = LazyLock::new(|| {
    let native = rustls_native_certs::load_native_certs();
    if std::env::var_os("SSL_CERT_FILE").is_some_and(|path| !path.is_empty()) {
        native.errors.iter().for_each(|error| terminal::write_stderr(&format!("warning: {error}")));
    }
    let roots = native.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let roots = roots.map(|der| Certificate::from_der(der).to_owned());
    TlsConfig::builder().root_certs(roots.into()).build()
});
