//! The server's certificate and its clients' authorities, read again whenever their files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use crate::render;

/// The kubelet swaps a mounted Secret through links, which comparing contents notices and watching a file does not.
const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Certificates {
    /// The server's certificate chain, in PEM; it is reloaded when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
    /// Give verdicts only to clients with a certificate from one of these authorities, in PEM
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
}

impl Certificates {
    pub fn are_asked_of_clients(&self) -> bool {
        self.client_ca.is_some()
    }

    /// The acceptor for the latest files that made sense together.
    pub fn reloading(self) -> Result<watch::Receiver<TlsAcceptor>> {
        let mut seen = self.contents();
        let (sender, receiver) = watch::channel(self.load()?);
        std::thread::spawn(move || {
            while !sender.is_closed() {
                std::thread::sleep(LOOK_EVERY);
                let contents = self.contents();
                if contents != seen {
                    seen = contents;
                    match self.load().map(|acceptor| sender.send_replace(acceptor)) {
                        Ok(_) => render::inform("the certificates were reloaded"),
                        Err(error) => render::inform(&format!("the earlier certificates stay in use: {error:#}")),
                    }
                }
            }
        });
        Ok(receiver)
    }

    fn contents(&self) -> Vec<Option<Vec<u8>>> {
        [&self.tls_cert, &self.tls_key]
            .into_iter()
            .chain(&self.client_ca)
            .map(|file| std::fs::read(file).ok())
            .collect()
    }

    fn load(&self) -> Result<TlsAcceptor> {
        #[expect(deprecated, reason = "kube uses ring already, and a second library would double the build")]
        let provider = Arc::new(tokio_rustls::rustls::crypto::ring::default_provider());
        let verifier = match &self.client_ca {
            Some(file) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(file)?);
                // The kubelet's probes have no certificate, so it is each route that asks for one.
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
                verifier
                    .allow_unauthenticated()
                    .build()
                    .with_context(|| format!("the authorities in {}", file.display()))?
            }
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let (chain, key_file) = (certificates(&self.tls_cert)?, self.tls_key.display());
        let pem = std::fs::read(&self.tls_key).with_context(|| format!("cannot read {key_file}"))?;
        // The parser's own message may quote the key.
        let key =
            PrivateKeyDer::from_pem_slice(&pem).ok().with_context(|| format!("{key_file} holds no private key"))?;
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let config = config.with_client_cert_verifier(verifier).with_single_cert(chain, key);
        let config = config.with_context(|| format!("{key_file} is not the key of {}", self.tls_cert.display()))?;
        Ok(Arc::new(config).into())
    }
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
    let certificates: Vec<_> = read.with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(!certificates.is_empty(), "{} holds no certificate", file.display());
    Ok(certificates)
}
