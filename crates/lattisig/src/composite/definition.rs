//! What makes one composite differ from another.

use digest::FixedOutput;

use super::traditional::Traditional;
use crate::suite::MlDsaSuite;
use crate::{ByteArray, MlDsa};

#[doc(hidden)]
pub trait Definition: MlDsaSuite {
    const LABEL: &'static str;
    type MlDsa: MlDsa;
    type Traditional: Traditional;
    type PreHash: FixedOutput + Default + Clone + Send + Sync;
    type PublicKeyBytes: ByteArray;
    type PrivateKeyBytes: ByteArray;
    type SignatureBytes: ByteArray;
}
