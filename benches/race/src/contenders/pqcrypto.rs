//! The pqcrypto crates: PQClean's C and assembly.

use pqcrypto_traits::sign::{DetachedSignature, PublicKey, SecretKey, VerificationError};

use super::Contender;

/// One module of a pqcrypto crate. [`pqcrypto!`](crate::pqcrypto) fills it in.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are that module's functions")]
pub struct PqCrypto<Public, Secret, Signed> {
    pub keypair: fn() -> (Public, Secret),
    pub detached_sign: fn(&[u8], &Secret) -> Signed,
    pub verify_detached_signature: fn(&Signed, &[u8], &Public) -> Result<(), VerificationError>,
}

/// The [`PqCrypto`] of a module, such as `pqcrypto_mldsa::mldsa44`.
#[macro_export]
macro_rules! pqcrypto {
    ($crate_name:ident::$module:ident) => {{
        use $crate_name::$module::{detached_sign, keypair, verify_detached_signature};
        $crate::contenders::PqCrypto { keypair, detached_sign, verify_detached_signature }
    }};
}

/// Stops the build if a pqcrypto crate was built without its AVX2 code, by naming a function that
/// exists only with it. The crate then runs that code on every CPU that has AVX2.
#[macro_export]
macro_rules! require_avx2_build {
    ($function:path) => {
        #[cfg(target_arch = "x86_64")]
        const _: unsafe extern "C" fn(*mut u8, *mut u8) -> std::ffi::c_int = $function;
    };
}

impl<Public, Secret, Signed> Contender for PqCrypto<Public, Secret, Signed>
where
    Public: PublicKey + Copy + 'static,
    Secret: SecretKey + Copy + 'static,
    Signed: DetachedSignature + Copy + 'static,
{
    type Key = (Public, Secret);
    type Signature = Signed;

    fn name(self) -> &'static str {
        "pqcrypto"
    }

    fn generate(self) -> Self::Key {
        (self.keypair)()
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Signed {
        (self.detached_sign)(message, &key.1)
    }

    fn verify(self, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        match (&Public::from_bytes(public), &Signed::from_bytes(signature)) {
            (Ok(public), Ok(signature)) => (self.verify_detached_signature)(signature, message, public).is_ok(),
            _ => false,
        }
    }

    fn public_bytes(self, key: &Self::Key) -> Vec<u8> {
        key.0.as_bytes().into()
    }

    fn signature_bytes(self, signature: &Signed) -> Vec<u8> {
        signature.as_bytes().into()
    }
}
