//! Each file of the outside folder `troublesome`. The other tests make files of the same kinds themselves.

use lattisig::{Algorithm, AnySignature, Error, KeyFile};

use crate::support::{assert_says, vector};

fn read(name: &str) -> Vec<u8> {
    vector(&format!("troublesome/{name}"))
}

fn open(name: &str) -> Result<KeyFile, Error> {
    let algorithm = name.ends_with(".raw").then_some(Algorithm::ML_DSA_65);
    KeyFile::parse_with(None, algorithm, &read(name))?.decrypt(read("password.txt").trim_ascii_end())
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn each_file_has_its_result() {
    for name in [
        "control-byte.pem",
        "begin-in-comment.pem",
        "trusted-certificate.pem",
        "seed-in-octet-string.der",
        "composite-with-point.der",
        "mixed-set.jwks",
        "set.cose",
    ] {
        assert!(open(name).expect(name).verifying_key().is_ok());
    }
    assert_eq!(open("draft-2023.pub.der").unwrap().algorithm().unwrap().name(), "ML-DSA-65-ipd");
    for (name, cause) in [
        ("text-utf8.raw", "name its encoding as raw"),
        ("text-utf16.raw", "name its encoding as raw"),
        ("repeated-label.cose", "is repeated"),
        ("no-iterations.der", "no iterations"),
        ("salt-64.der", "salt has more than 32 bytes"),
        ("gcm-parameters.der", "RFC 5084"),
        ("prf-sha512-256.der", "SHA-512/256"),
        ("ber.der", "in BER"),
        ("ber-under-password.der", "in BER"),
        ("3des-short-iv.der", "not AES"),
    ] {
        assert_says(open(name).expect_err(name), cause);
    }
    for (name, member) in [("for-encryption.jwk", "\"use\""), ("verify-only.cose", "\"key_ops\"")] {
        assert_says(open(name).expect(name).check_may_sign().unwrap_err(), member);
    }
    let (file, signature) = (open("ed448.pub").unwrap(), AnySignature::from_bytes(&read("ed448-loose-r.sig")));
    let verdict = file.verifying_key().unwrap().verify_with_context(&read("password.txt"), b"", &signature);
    assert_eq!(verdict, Err(Error::InvalidSignature));
}
