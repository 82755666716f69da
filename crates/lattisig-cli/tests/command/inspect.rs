//! `inspect`. Whole outputs are compared, which shows that they hold no secret.

use crate::folder::{Folder, text};

/// The SHA-256 and the SHAKE-256 of the public key of RFC 9881.
const KEY_LINES: &str = "algorithm: ML-DSA-65
fingerprint: d666806e11cee19a7c989f7445f90dd419cf4d2d51db8c0fdb4c0f0a542238c9
pin: 1b0563e3cd3346149c8c9ebcf23b0a4e5a900eea9c6562790a7c63e38663daa2\
dddb6e480dc405a1e701948b74841ef5cc1c3f2bf327972e9510510cd5375ecc\n";

#[test]
fn a_key_pair_has_one_fingerprint() {
    let folder = Folder::new();
    assert_eq!(text(&folder.ok("inspect key")), format!("contents: private key\nformat: PEM\nform: seed\n{KEY_LINES}"));
    let jwk = folder.ok("pubkey --key key --to jwk --out -");
    assert_eq!(text(&folder.ok_with("inspect -", &jwk)), format!("contents: public key\nformat: JWK\n{KEY_LINES}"));
}

#[test]
fn only_ml_dsa_has_a_pin() {
    let folder = Folder::new();
    for algorithm in ["dilithium3-r3", "skcn", "mldsa65-ed25519-sha512"] {
        let key = folder.ok(&format!("keygen --alg {algorithm} --to raw --out -"));
        let printed = folder.ok_with(&format!("inspect --from raw --alg {algorithm} -"), &key);
        assert!(text(&printed).contains("fingerprint: ") && !text(&printed).contains("pin: "), "{algorithm}");
    }
}

#[test]
fn an_encrypted_key_is_opened_only_on_request() {
    let folder = Folder::new();
    folder.ok_with("convert --key key --to der --new-password-file - --out locked", b"hunter2");
    let head = "contents: encrypted private key\nformat: DER\n";
    assert_eq!(text(&folder.ok("inspect locked")), format!("{head}algorithm: unknown without --password-file\n"));
    let opened = folder.ok_with("inspect --password-file - locked", b"hunter2");
    assert_eq!(text(&opened), format!("{head}form: seed\n{KEY_LINES}"));
}

#[test]
fn raw_bytes_are_told_by_their_length() {
    let folder = Folder::new();
    for line in ["inspect sig", "inspect --alg ml-dsa-65 sig"] {
        assert_eq!(text(&folder.ok(line)), "contents: 3309 raw bytes\nfits a signature of: ML-DSA-65, ML-DSA-65-ipd\n");
    }
    let seed = folder.ok_with("inspect --from raw -", &[b'{'; 32]);
    assert!(text(&seed).starts_with("contents: 32 raw bytes\nfits a seed of: ML-DSA-44"));
    folder.ok("pubkey --key key --to raw --out raw");
    assert!(text(&folder.ok("inspect raw")).contains("fits a public key of: ML-DSA-65, Dilithium3-R3"));
    assert_eq!(
        text(&folder.ok("inspect --alg ml-dsa-65 raw")),
        format!("contents: public key\nformat: raw\n{KEY_LINES}")
    );
    folder.fails(2, "inspect --from raw message", "no raw key or signature has 6 bytes");
}

#[test]
fn text_is_no_key_and_no_signature() {
    let folder = Folder::new();
    let utf16 = Vec::from_iter("\u{feff}ключ\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for line in [&b"plain text\r\n"[..], "ключ\n".as_bytes(), b"\xea\xeb\xfe\xf7\n", b"\x93quoted\x94", &utf16] {
        for len in [32, 64, 1952, 2420, 3309] {
            folder.write("text", Vec::from_iter(line.iter().copied().cycle().take(len)));
            let (code, printed, error) = folder.run("inspect text");
            assert!(code == 2 && printed.is_empty() && !error.contains("signature"), "{len} of {line:?}: {error}");
        }
    }
}
