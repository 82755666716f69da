//! The steps of `docs/integration.md`, from `keygen` to a handshake. Its code reads the current folder, so this test
//! has a program to itself.

use std::env;
use std::process::Command;

use rustls::{CertificateError, ProtocolVersion};

include!(concat!(env!("OUT_DIR"), "/manual.rust"));

fn follow(commands: &str) -> Result<ClientConnection, Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();
    let script = format!("lattisig() {{ \"${{LATTISIG_COMMAND:?run cargo xtask tls}}\" \"$@\"; }}\n{commands}");
    assert!(Command::new("sh").args(["-ec", &script]).status().unwrap().success(), "{commands}");
    handshake(rustls_graviola::default_provider())
}

#[test]
fn the_manual_goes_from_keygen_to_a_handshake() {
    let commands = include_str!(concat!(env!("OUT_DIR"), "/manual.sh"));
    for keygen in ["keygen", "keygen --alg ml-dsa-44", "keygen --alg ml-dsa-87"] {
        let client = follow(&commands.replace("keygen", keygen)).unwrap();
        assert!(!client.is_handshaking());
        assert_eq!(client.protocol_version(), Some(ProtocolVersion::TLSv1_3));
    }

    let refusal = follow(&commands.replace("localhost", "example.com")).unwrap_err();
    let cause = refusal.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref()?.downcast_ref());
    let is_for_name =
        matches!(cause, Some(rustls::Error::InvalidCertificate(CertificateError::NotValidForNameContext { .. })));
    assert!(is_for_name, "{refusal}");
}
