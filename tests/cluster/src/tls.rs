//! Certificates for servers on loopback.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use ureq::tls::{Certificate, ClientCert, PrivateKey, RootCerts, TlsConfig};

/// A self-signed certificate for `127.0.0.1` and `localhost`, and its key, in PEM files. It is its own authority.
#[derive(Clone, Debug)]
pub struct Identity {
    /// The certificate's file.
    pub certificate: PathBuf,
    /// The private key's file.
    pub key: PathBuf,
}

impl Identity {
    /// Writes a fresh `NAME.crt` and `NAME.key` in `folder`, over any that are there.
    pub fn generate(folder: &Path, name: &str) -> Result<Self> {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into(), "localhost".into()])?;
        let identity =
            Self { certificate: folder.join(format!("{name}.crt")), key: folder.join(format!("{name}.key")) };
        fs::write(&identity.certificate, made.cert.pem())?;
        fs::write(&identity.key, made.signing_key.serialize_pem())?;
        Ok(identity)
    }

    /// An HTTP client that trusts only this certificate, and takes any status code as an answer.
    pub fn client(&self) -> Result<ureq::Agent> {
        self.client_as(None)
    }

    /// Like [`Self::client`], for a client that shows a certificate of its own.
    pub fn client_as(&self, own: Option<&Self>) -> Result<ureq::Agent> {
        let shown = |own: &Self| {
            let chain = [Certificate::from_pem(&fs::read(&own.certificate)?)?];
            anyhow::Ok(ClientCert::new_with_certs(&chain, PrivateKey::from_pem(&fs::read(&own.key)?)?))
        };
        let root = Certificate::from_pem(&fs::read(&self.certificate)?)?;
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider())
            .client_cert(own.map(shown).transpose()?)
            .root_certs(RootCerts::new_with_certs(&[root]));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .http_status_as_error(false)
            .max_idle_connections(64)
            .max_idle_connections_per_host(64);
        Ok(config.build().into())
    }
}

#[expect(deprecated, reason = "loopback needs no post-quantum keys, and ring builds much faster than aws-lc")]
pub(crate) fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
