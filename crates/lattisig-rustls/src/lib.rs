#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod provider;
mod sign;
mod verify;

pub use provider::with_ml_dsa;
pub use verify::{ALGORITHMS, ML_DSA_44, ML_DSA_65, ML_DSA_87};

use lattisig::{MlDsa, MlDsa44, MlDsa65, MlDsa87};
use rustls::SignatureScheme;
use rustls::pki_types::{AlgorithmIdentifier, alg_id};

/// What TLS and X.509 call a set. Both sign the message itself, with an empty context.
trait Set: MlDsa {
    const SCHEME: SignatureScheme;
    /// Of keys and signatures alike: RFC 9881, section 2.
    const IDENTIFIER: AlgorithmIdentifier;
}

impl Set for MlDsa44 {
    const SCHEME: SignatureScheme = SignatureScheme::ML_DSA_44;
    const IDENTIFIER: AlgorithmIdentifier = alg_id::ML_DSA_44;
}

impl Set for MlDsa65 {
    const SCHEME: SignatureScheme = SignatureScheme::ML_DSA_65;
    const IDENTIFIER: AlgorithmIdentifier = alg_id::ML_DSA_65;
}

impl Set for MlDsa87 {
    const SCHEME: SignatureScheme = SignatureScheme::ML_DSA_87;
    const IDENTIFIER: AlgorithmIdentifier = alg_id::ML_DSA_87;
}
