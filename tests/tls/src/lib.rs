//! What the tests and the benchmark share: certificates from OpenSSL, and rustls set up with them.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rustls::client::Resumption;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ClientConnection, Connection, RootCertStore, ServerConfig, ServerConnection};
use tempfile::TempDir;

/// As OpenSSL names them.
pub const SETS: [&str; 3] = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"];

/// A folder where OpenSSL has made `root`, `issuer`, `server` and `client`, each a `.key` and a `.pem`.
pub struct Pki(TempDir);

impl Pki {
    /// All four keys are of this `algorithm`.
    pub fn new(algorithm: &str) -> Result<Self> {
        let pki = Self(TempDir::new()?);
        fs::write(pki.0.path().join("empty"), "")?;
        let authority = "-addext basicConstraints=critical,CA:true -addext keyUsage=keyCertSign";
        let leaf = "-CA issuer.pem -CAkey issuer.key -addext subjectAltName=DNS:localhost";
        let issuer = format!("-CA root.pem -CAkey root.key {authority}");
        for (name, options) in [("root", authority), ("issuer", &issuer), ("server", leaf), ("client", leaf)] {
            let files = format!("-subj /CN={name} -keyout {name}.key -out {name}.pem");
            let mut request =
                pki.openssl(&format!("req -config empty -x509 -noenc -newkey {algorithm} {files} {options}"));
            let output = request.output().context("set LATTISIG_OPENSSL to OpenSSL 3.5 or later")?;
            ensure!(output.status.success(), "{request:?}: {}", String::from_utf8_lossy(&output.stderr));
        }
        Ok(pki)
    }

    /// OpenSSL, ready to run in the folder.
    pub fn openssl(&self, arguments: &str) -> Command {
        let mut command = Command::new(env::var_os("LATTISIG_OPENSSL").unwrap_or("openssl".into()));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// The path of a file in the folder.
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// The chain and key of `server` or `client`.
    pub fn identity(&self, name: &str, provider: &CryptoProvider) -> Result<CertifiedKey> {
        let chain = [name, "issuer"].map(|name| CertificateDer::from_pem_file(self.path(&format!("{name}.pem"))));
        let key = PrivateKeyDer::from_pem_file(self.path(&format!("{name}.key")))?;
        Ok(CertifiedKey::from_der(chain.into_iter().collect::<Result<_, _>>()?, key, provider)?)
    }

    fn roots(&self) -> Result<Arc<RootCertStore>> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(self.path("root.pem"))?)?;
        Ok(roots.into())
    }

    /// A server that asks for the client's certificate if `mutual`, and resumes nothing.
    pub fn server(&self, provider: &Arc<CryptoProvider>, identity: CertifiedKey, mutual: bool) -> Result<ServerConfig> {
        let clients = match mutual {
            true => WebPkiClientVerifier::builder_with_provider(self.roots()?, provider.clone()).build()?,
            false => WebPkiClientVerifier::no_client_auth(),
        };
        let mut config = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(clients)
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
        config.send_tls13_tickets = 0;
        Ok(config)
    }

    /// A client that resumes nothing.
    pub fn client(&self, provider: &Arc<CryptoProvider>, identity: CertifiedKey) -> Result<ClientConfig> {
        let mut config = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(self.roots()?)
            .with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
        config.resumption = Resumption::disabled();
        Ok(config)
    }
}

/// A whole handshake in memory. Returns the client's end.
pub fn handshake(client: &Arc<ClientConfig>, server: &Arc<ServerConfig>) -> Result<Connection> {
    let mut client = Connection::from(ClientConnection::new(client.clone(), "localhost".try_into()?)?);
    let mut server = Connection::from(ServerConnection::new(server.clone())?);
    while client.is_handshaking() || server.is_handshaking() {
        let sent = deliver(&mut client, &mut server).context("the server refused")?
            + deliver(&mut server, &mut client).context("the client refused")?;
        ensure!(sent > 0, "the handshake stalled");
    }
    Ok(client)
}

fn deliver(from: &mut Connection, to: &mut Connection) -> Result<usize> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire)?;
    }
    let mut unread = &wire[..];
    while !unread.is_empty() {
        to.read_tls(&mut unread)?;
        to.process_new_packets()?;
    }
    Ok(wire.len())
}
