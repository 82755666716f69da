//! Every key that a release has written must load in every later one.

use std::fs;

use lattisig::{Algorithm, Contents, Encoding, Error, KeyFile};
use sha2::{Digest, Sha256};

use crate::support::{read, released, released_folder};

#[test]
fn released_keys_load_and_are_written_the_same() {
    let digests = String::from_utf8(released("public-keys.txt")).unwrap();
    let mut loaded = Vec::new();
    for entry in fs::read_dir(released_folder()).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let [algorithm, kind, extension] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        let (kind, variant) = kind.split_once('-').unwrap_or((kind, ""));
        let (bytes, is_ours) = (read(&path), matches!(variant, "" | "Attributes" | "PreHash"));
        let encoding = (kind == "Seed" && extension == "raw").then_some(Encoding::Raw);
        let open = |known| Ok((known, KeyFile::parse_with(encoding, Some(known), &bytes)?));
        let (algorithm, file) = match algorithm.parse().and_then(open) {
            Err(Error::FeatureDisabled(_) | Error::UnknownAlgorithm)
                if !cfg!(all(feature = "composite", feature = "jwk", feature = "cose")) =>
            {
                continue;
            }
            other => other.expect(name),
        };
        let file = match file.contents() {
            Contents::PrivateKey(form) => {
                assert_eq!(format!("{form:?}"), kind);
                let key = file.signing_key().unwrap();
                let written = match variant {
                    "Attributes" => key.encode_with(file.encoding(), file.attributes()),
                    _ => key.encode_as(file.encoding(), form),
                };
                assert_eq!(*written.unwrap() == bytes, is_ours, "{name}");
                file
            }
            Contents::PublicKey => {
                assert_eq!(file.verifying_key().unwrap().encode(file.encoding()).unwrap() == bytes, is_ours, "{name}");
                file
            }
            #[cfg(feature = "encryption")]
            Contents::EncryptedPrivateKey => file.decrypt(b"lattisig").expect(name),
            #[cfg(not(feature = "encryption"))]
            Contents::EncryptedPrivateKey => continue,
            _ => file,
        };
        let digest = hex::encode(Sha256::digest(file.verifying_key().unwrap()));
        assert!(digests.lines().any(|line| line == format!("{digest}  {algorithm}")), "{name}");
        loaded.push(algorithm);
    }
    assert!(Algorithm::all().all(|algorithm| loaded.contains(&algorithm)));
}
