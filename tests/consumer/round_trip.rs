//! The calls that most users make, with the default features.

use lattisig::signature::{Signer, Verifier};
use lattisig::{Error, ParameterSet, Signature, SigningKey, VerifyingKey};

pub fn run<P: ParameterSet>() -> Result<(), Error> {
    let key = SigningKey::<P>::generate()?;
    assert_eq!(SigningKey::<P>::from_seed(key.seed().expect("a new key has its seed"))?, key);
    assert_eq!(SigningKey::<P>::from_expanded(key.as_expanded())?, key);

    let public = VerifyingKey::<P>::from_bytes(key.verifying_key().as_bytes())?;
    for signature in [key.sign(b"hello"), key.sign_deterministic(b"hello")?, key.prepare().sign(b"hello")] {
        let signature = Signature::from_bytes(signature.as_bytes())?;
        public.verify(b"hello", &signature)?;
        public.prepare().verify(b"hello", &signature)?;
        assert!(public.verify(b"jello", &signature).is_err());
    }
    println!("{}: signed and verified", P::NAME);
    Ok(())
}
