//! Error codes.

use core::ffi::c_int;

use lattisig_core::Error;

use crate::header::define;

pub type Result<T = (), E = Failure> = core::result::Result<T, E>;

pub const OK: c_int = define("OK") as c_int;

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Failure {
    Signature = define("ERROR_SIGNATURE") as u8,
    Pointer = define("ERROR_POINTER") as u8,
    Length = define("ERROR_LENGTH") as u8,
    Context = define("ERROR_CONTEXT") as u8,
    State = define("ERROR_STATE") as u8,
    Internal = define("ERROR_INTERNAL") as u8,
    BlankKey = define("ERROR_BLANK_KEY") as u8,
    Read = define("ERROR_READ") as u8,
    Pin = define("ERROR_PIN") as u8,
    Hash = define("ERROR_HASH") as u8,
    SelfTest = define("ERROR_SELF_TEST") as u8,
}

const _: () = assert!(define("MAX_CONTEXT_LEN") == u8::MAX as usize);

impl From<Error> for Failure {
    #[inline]
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidSignature | Error::MalformedSignature(_) => Self::Signature,
            Error::Length { .. } | Error::DigestLength { .. } => Self::Length,
            Error::ContextTooLong(_) => Self::Context,
            Error::BlankKey => Self::BlankKey,
            Error::KeyNotRead(_) => Self::Read,
            Error::NotThePinnedKey => Self::Pin,
            _ => Self::Internal,
        }
    }
}

#[inline(always)]
pub fn status(call: impl FnOnce() -> Result) -> c_int {
    call().map_or_else(|failure| failure as c_int, |()| OK)
}
