//! Mutual TLS with OpenSSL's `s_client` and `s_server` on loopback, and with rustls itself.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use lattisig_tls::{Pki, SETS, handshake};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::CertifiedKey;
use rustls::{
    AlertDescription, CertificateError, ClientConnection, CommonState, Error, NamedGroup, ProtocolVersion,
    ServerConnection, StreamOwned, SupportedCipherSuite,
};

const PATIENCE: Duration = Duration::from_secs(60);
const BAD_SIGNATURE: Error = Error::InvalidCertificate(CertificateError::BadSignature);

fn provider() -> Arc<CryptoProvider> {
    lattisig_rustls::with_ml_dsa(rustls_graviola::default_provider()).into()
}

fn identity(pki: &Pki, name: &str) -> CertifiedKey {
    pki.identity(name, &provider()).unwrap()
}

/// The right chain, with a key that signs for another certificate.
fn impostor(pki: &Pki, name: &str) -> CertifiedKey {
    CertifiedKey::new(identity(pki, name).cert, identity(pki, "root").key)
}

/// Changes the subject of a certificate, and leaves its signature.
fn tamper(pki: &Pki, name: &str) {
    let mut der = CertificateDer::from_pem_file(pki.path(&format!("{name}.pem"))).unwrap().to_vec();
    let subject = der.windows(name.len()).position(|bytes| bytes == name.as_bytes()).unwrap();
    der[subject] ^= 1;
    fs::write(pki.path("tampered"), der).unwrap();
    assert!(pki.openssl(&format!("x509 -in tampered -out {name}.pem")).status().unwrap().success());
}

/// A running OpenSSL, which is stopped on drop.
struct Peer<'a>(Child, &'a Pki);

impl<'a> Peer<'a> {
    fn start(pki: &'a Pki, name: &str, options: &str) -> Self {
        let identity = format!("-cert {name}.pem -key {name}.key -cert_chain issuer.pem");
        let checks = "-CAfile root.pem -no-CApath -no-CAstore -verify_return_error -tls1_3 -groups X25519MLKEM768";
        let log = File::create(pki.path("log")).unwrap();
        let mut command = pki.openssl(&format!("s_{name} {options} {identity} {checks}"));
        Self(command.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap(), pki)
    }

    fn log(&self) -> String {
        fs::read_to_string(self.1.path("log")).unwrap()
    }

    fn wait_for<T>(&self, mut attempt: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(result) = attempt() {
                return result;
            }
            assert!(start.elapsed() < PATIENCE, "OpenSSL is stuck after:\n{}", self.log());
            sleep(Duration::from_millis(5));
        }
    }

    fn wait_for_line(&self, start: &str) -> String {
        self.wait_for(|| {
            let log = self.log();
            log.split_inclusive('\n').find_map(|line| Some(line.strip_prefix(start)?.strip_suffix('\n')?.to_owned()))
        })
    }

    /// Sends a line each way. Returns the scheme under which OpenSSL verified our handshake.
    fn converse(&mut self, stream: &mut (impl Read + Write)) -> io::Result<String> {
        stream.write_all(b"from rustls\n")?;
        // It may have refused us and gone. The read below says why.
        _ = self.0.stdin.as_mut().unwrap().write_all(b"from OpenSSL\n");
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line)?;
        assert_eq!(line, "from OpenSSL\n");
        self.wait_for_line("from rustls");
        Ok(self.wait_for_line("Peer signature type: "))
    }
}

impl Drop for Peer<'_> {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn patient(socket: TcpStream) -> TcpStream {
    socket.set_nonblocking(false).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

fn conclude(outcome: io::Result<String>, connection: &CommonState) -> Result<String, Error> {
    let scheme = outcome.map_err(|error| error.downcast::<Error>().unwrap())?;
    assert_eq!(connection.protocol_version(), Some(ProtocolVersion::TLSv1_3));
    assert_eq!(connection.negotiated_key_exchange_group().unwrap().name(), NamedGroup::X25519MLKEM768);
    assert_eq!(connection.peer_certificates().unwrap().len(), 2);
    Ok(scheme)
}

fn serve_s_client(pki: &Pki, identity: CertifiedKey) -> Result<String, Error> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let options = format!("-connect {} -verify_hostname localhost", listener.local_addr().unwrap());
    let mut peer = Peer::start(pki, "client", &options);
    let (socket, _) = peer.wait_for(|| listener.accept().ok());
    let connection = ServerConnection::new(pki.server(&provider(), identity, true).unwrap().into())?;
    let mut stream = StreamOwned::new(connection, patient(socket));
    conclude(peer.converse(&mut stream), &stream.conn)
}

fn call_s_server(pki: &Pki, identity: CertifiedKey) -> Result<String, Error> {
    let mut peer = Peer::start(pki, "server", "-accept 127.0.0.1:0 -naccept 1 -Verify 2");
    let socket = TcpStream::connect(peer.wait_for_line("ACCEPT ")).unwrap();
    let config = pki.client(&provider(), identity).unwrap();
    let connection = ClientConnection::new(config.into(), "localhost".try_into().unwrap())?;
    let mut stream = StreamOwned::new(connection, patient(socket));
    conclude(peer.converse(&mut stream), &stream.conn)
}

fn in_memory(pki: &Pki, provider: &Arc<CryptoProvider>, client: CertifiedKey, server: CertifiedKey) -> String {
    let (client, server) = (pki.client(provider, client).unwrap(), pki.server(provider, server, true).unwrap());
    match handshake(&client.into(), &server.into()) {
        Ok(client) => format!("{:?}", client.protocol_version().unwrap()),
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn openssl_completes_mutual_tls_in_both_roles() {
    for (set, scheme) in SETS.into_iter().zip(["mldsa44", "mldsa65", "mldsa87"]) {
        let pki = Pki::new(set).unwrap();
        assert_eq!(serve_s_client(&pki, identity(&pki, "server")), Ok(scheme.into()));
        assert_eq!(call_s_server(&pki, identity(&pki, "client")), Ok(scheme.into()));
    }
}

#[test]
fn a_tampered_certificate_from_openssl_is_refused() {
    for set in SETS {
        let pki = Pki::new(set).unwrap();
        let (server, client) = (identity(&pki, "server"), identity(&pki, "client"));
        tamper(&pki, "client");
        tamper(&pki, "server");
        assert_eq!(serve_s_client(&pki, server), Err(BAD_SIGNATURE));
        assert_eq!(call_s_server(&pki, client), Err(BAD_SIGNATURE));
    }
}

/// OpenSSL will not sign with a key that is not its certificate's, so rustls plays the impostor.
#[test]
fn a_wrong_handshake_signature_is_refused() {
    for set in SETS {
        let pki = Pki::new(set).unwrap();
        let between = |client, server| in_memory(&pki, &provider(), client, server);
        let (client, server) = (identity(&pki, "client"), identity(&pki, "server"));
        assert_eq!(between(client.clone(), server.clone()), "TLSv1_3");
        assert_eq!(between(client, impostor(&pki, "server")), format!("the client refused: {BAD_SIGNATURE}"));
        assert_eq!(between(impostor(&pki, "client"), server), format!("the server refused: {BAD_SIGNATURE}"));

        let alert = Err(Error::AlertReceived(AlertDescription::DecryptError));
        assert_eq!(serve_s_client(&pki, impostor(&pki, "server")), alert);
    }
}

#[test]
fn the_bases_keys_still_work_and_only_they_do_in_tls_1_2() {
    let mut old = Arc::unwrap_or_clone(provider());
    old.cipher_suites.retain(|suite| matches!(suite, SupportedCipherSuite::Tls12(_)));
    let old = Arc::new(old);
    let with = |pki, provider| in_memory(pki, provider, identity(pki, "client"), identity(pki, "server"));
    let (ecdsa, ml_dsa) = (Pki::new("EC -pkeyopt group:P-256").unwrap(), Pki::new("ML-DSA-44").unwrap());
    let new = provider();
    assert_eq!(with(&ecdsa, &new), "TLSv1_3");
    assert_eq!(with(&ecdsa, &old), "TLSv1_2");
    assert_eq!(with(&ml_dsa, &old), "the server refused: peer is incompatible: NoCipherSuitesInCommon");
}

#[test]
fn the_base_alone_has_no_ml_dsa() {
    assert!(Pki::new("ML-DSA-44").unwrap().identity("server", &rustls_graviola::default_provider()).is_err());
}
