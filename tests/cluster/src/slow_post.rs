//! A request whose body comes late or never, which no HTTP client sends.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::Server;
use crate::tls::provider;

const CONTINUE: u16 = 100;

/// A POST that the server has begun to handle.
#[derive(Debug)]
pub struct SlowPost {
    stream: BufReader<StreamOwned<ClientConnection, TcpStream>>,
    code: u16,
}

impl Server {
    /// Announces a body of this length, and waits until the server asks for it or refuses it.
    pub fn begin_post(&self, path: &str, length: usize) -> Result<SlowPost> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(&self.identity.certificate)?)?;
        let config = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
        let config = Arc::new(config.with_root_certificates(roots).with_no_client_auth());
        let socket = TcpStream::connect(self.url.trim_start_matches("https://"))?;
        let mut stream = StreamOwned::new(ClientConnection::new(config, "127.0.0.1".try_into()?)?, socket);
        write!(
            stream,
            "POST {path} HTTP/1.1\r\nhost: test\r\nexpect: 100-continue\r\ncontent-length: {length}\r\n\r\n"
        )?;
        let mut stream = BufReader::new(stream);
        Ok(SlowPost { code: next_code(&mut stream)?, stream })
    }
}

impl SlowPost {
    /// Sends the body if it is still wanted, and returns the status code.
    pub fn finish(mut self, body: &str) -> Result<u16> {
        if self.code != CONTINUE {
            return Ok(self.code);
        }
        self.stream.get_mut().write_all(body.as_bytes())?;
        next_code(&mut self.stream)
    }
}

fn next_code(stream: impl BufRead) -> Result<u16> {
    let code =
        stream.lines().map_while(Result::ok).find_map(|line| line.strip_prefix("HTTP/1.1 ")?.get(..3)?.parse().ok());
    code.context("the connection ended without an answer")
}
